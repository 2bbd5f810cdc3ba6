import type { Device, DeviceKind, Enrolment, Platform } from '#contract';
import { type Departure, type Hold, Prisma } from '../generated/client.js';
import type { Statements } from '../infrastructure/database/pipeline.js';

/** What a device's host says of it. */
export interface Fitness {
  fault: string | null;
  preparing: boolean;
  resting: string | null;
  quarantine: string | null;
  retryAt: Date | null;
}

/** A device with what its host and its live lease add. */
export interface DeviceRow extends Fitness {
  id: string;
  name: string;
  platform: Platform;
  kind: DeviceKind;
  model: string | null;
  osVersion: string | null;
  tags: string[];
  mode: Enrolment['mode'] | null;
  apps: string[];
  owner: string | null;
  epoch: number;
  isPresent: boolean;
  hold: Hold | null;
  note: string | null;
  tending: string | null;
  tendingUntil: Date | null;
  yieldsTo: string | null;
  hostId: string;
  host: string;
  isLinked: boolean;
  departure: Departure | null;
  hostHold: Hold | null;
  hostNote: string | null;
  lease: 'active' | 'cleaning' | null;
}

type Condition = Pick<Device, 'state' | 'reason' | 'deadline'>;

/** One statement, so that it shows one moment, and because a freed phone waits for it. */
export function readDevices(tx: Statements, ids?: string[]): Promise<DeviceRow[]> {
  return tx.$queryRaw`
    SELECT d.id, d.name, d.platform, d.kind, d.model, d."osVersion", d.tags, d.mode, d.apps, d.owner, d.epoch,
           d.fault, d.preparing, d.resting, d.quarantine, d."retryAt", d."lostAt" IS NULL AS "isPresent",
           d.hold, d.note, d.tending, d."tendingUntil", d."yieldsTo", d."hostId",
           h.name AS host, h."linkId" IS NOT NULL AS "isLinked", h.departure, h.hold AS "hostHold", h.note AS "hostNote",
           l.state AS lease
    FROM "Device" d
    JOIN "Host" h ON h.id = d."hostId"
    LEFT JOIN "Lease" l ON l."deviceId" = d.id AND l.state <> 'released'
    WHERE NOT d.removed ${ids ? Prisma.sql`AND d.id = ANY(${ids})` : Prisma.empty}
    ORDER BY d.rank`;
}

/** The state of an enrolled device that is connected, and that neither a session nor an admin has. */
export function fitnessOf({ fault, preparing, resting, quarantine, retryAt }: Fitness): Condition {
  if (quarantine !== null) {
    const reason = [quarantine, fault, 'Check its cable and hub. It is tested again by itself.'].filter(Boolean);
    return { state: 'quarantined', reason: reason.join(' '), deadline: retryAt?.toISOString() };
  }
  if (fault !== null) return { state: 'unhealthy', reason: fault };
  if (resting !== null) return { state: 'resting', reason: resting };
  if (preparing) return { state: 'preparing', reason: 'Its host is checking that it takes commands.' };
  return { state: 'ready' };
}

/** Maintenance outranks a drain, whether it is the device's or its host's. */
function holdOf(row: DeviceRow): Condition | undefined {
  const own = { hold: row.hold, note: row.note, subject: 'It', resume: `devices resume ${row.id}` };
  const hosts = {
    hold: row.hostHold,
    note: row.hostNote,
    subject: `Its host ${row.host}`,
    resume: `hosts resume ${row.hostId}`,
  };
  const { hold, note, subject, resume } = !own.hold || (own.hold === 'drain' && hosts.hold) ? hosts : own;
  if (!hold) return undefined;
  const remedy = `An admin ends that with \`tapyard ${resume}\`.`;
  return hold === 'drain'
    ? { state: 'drained', reason: `${subject} takes no new sessions. ${remedy}` }
    : { state: 'maintenance', reason: `${subject} is set aside for maintenance: ${JSON.stringify(note)}. ${remedy}` };
}

function absenceOf({ id, host, isLinked, isPresent, departure, mode, yieldsTo }: DeviceRow): string | undefined {
  if (mode && yieldsTo !== null) {
    const remedy = `If it has moved for good, disconnect it here and run \`tapyard devices remove ${id}\`.`;
    return `Another host has this phone, as ${yieldsTo}. ${remedy}`;
  }
  if (!isLinked && departure === 'stopped') return `Its host ${host} was stopped. Start it again.`;
  if (!isLinked) return `Its host ${host} is not connected. Start it, or check its network.`;
  return isPresent ? undefined : `Its host ${host} no longer sees it. Plug it back in, or wait if it is restarting.`;
}

function conditionOf(row: DeviceRow): Condition {
  const held = (row.hold ?? row.hostHold) ? holdOf(row) : undefined;
  const absence = absenceOf(row);
  // Whoever maintains a phone may well unplug it.
  if (absence) return held?.state === 'maintenance' ? held : { state: 'offline', reason: absence };
  if (!row.mode) {
    const reason = 'It is not used until an admin enrols it as dedicated or personal.';
    return { state: 'new', reason: row.fault === null ? reason : `${reason} ${row.fault}` };
  }
  if (held && row.lease) return { state: 'draining', reason: `Its last session is still to end. ${held.reason}` };
  if (held) return held;
  if (row.lease === 'active') return { state: 'leased', reason: 'A session holds it until that ends or expires.' };
  if (row.lease === 'cleaning') return { state: 'cleaning', reason: 'Its host is cleaning up after the last session.' };
  if (row.tending !== null) {
    return { state: 'preparing', reason: row.tending, deadline: row.tendingUntil?.toISOString() };
  }
  return fitnessOf(row);
}

export function enrolmentOf({ mode, apps }: Pick<DeviceRow, 'mode' | 'apps'>): Enrolment | undefined {
  if (!mode) return undefined;
  return mode === 'personal' ? { mode, apps } : { mode };
}

export function deviceView(row: DeviceRow): Device {
  return {
    id: row.id,
    name: row.name,
    platform: row.platform,
    kind: row.kind,
    ...conditionOf(row),
    model: row.model ?? undefined,
    osVersion: row.osVersion ?? undefined,
    host: row.host,
    tags: row.tags,
    enrolment: enrolmentOf(row),
  };
}
