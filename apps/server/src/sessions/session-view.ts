import type { DeviceSelector, Session } from '#contract';
import { holdOf } from '../policy/overseer.js';
import type { Standing } from './scheduling/survey.js';
import { selectable, type SessionRow } from './session-store.js';

/** `owner` is a subject. */
export type SessionView = Omit<Session, 'mcpUrl' | 'owner'> & { owner: string };

const BEING_HANDED_OVER: Standing = { position: 1, reason: 'A free phone is being handed over.' };

export function viewOf(row: SessionRow, standing = BEING_HANDED_OVER): SessionView {
  const { id, owner, state, priority, leases, idleAt, endsAt } = row;
  const isLimited = leases.length > 0 && leases.every((lease) => lease.apps.length > 0);
  const apps = isLimited ? [...new Set(leases.flatMap((lease) => lease.apps))] : row.apps;
  const expiresAt = endsAt && idleAt && endsAt < idleAt ? endsAt : idleAt;
  return {
    id,
    name: row.name ?? undefined,
    owner,
    runId: row.runId ?? undefined,
    priority,
    selectors: row.selectors as DeviceSelector[],
    state,
    reason: row.reason ?? undefined,
    ...(state === 'queued' && standing),
    hold: state === 'active' ? holdOf(row) : undefined,
    devices: state === 'queued' ? [] : leases.map(({ device }) => selectable(device)),
    apps: apps.length > 0 ? apps : undefined,
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt?.toISOString(),
    endedAt: row.endedAt?.toISOString(),
    expiresAt: row.endedAt ? undefined : expiresAt?.toISOString(),
  };
}
