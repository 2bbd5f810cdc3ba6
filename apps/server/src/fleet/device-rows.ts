import type { Device, DeviceKind, Enrolment, Platform } from '#contract';
import { Prisma } from '../generated/client.js';
import type { Transaction } from '../infrastructure/database/database.js';

/** A device with what its host and its live lease add. */
export interface DeviceRow {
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
  fault: string | null;
  preparing: boolean;
  epoch: number;
  isPresent: boolean;
  host: string;
  isLinked: boolean;
  lease: 'active' | 'cleaning' | null;
}

/** One statement, so that it shows one moment, and because a freed phone waits for it. */
export function readDevices(tx: Transaction, ids?: string[]): Promise<DeviceRow[]> {
  return tx.$queryRaw`
    SELECT d.id, d.name, d.platform, d.kind, d.model, d."osVersion", d.tags, d.mode, d.apps, d.owner, d.fault, d.epoch,
           d.preparing, d."lostAt" IS NULL AS "isPresent", h.name AS host, h."linkId" IS NOT NULL AS "isLinked", l.state AS lease
    FROM "Device" d
    JOIN "Host" h ON h.id = d."hostId"
    LEFT JOIN "Lease" l ON l."deviceId" = d.id AND l.state <> 'released'
    WHERE NOT d.removed ${ids ? Prisma.sql`AND d.id = ANY(${ids})` : Prisma.empty}
    ORDER BY d.rank`;
}

function conditionOf(row: DeviceRow): Pick<Device, 'state' | 'reason'> {
  if (!row.isLinked) {
    return { state: 'offline', reason: `Its host ${row.host} is not connected. Start it, or check its network.` };
  }
  if (!row.isPresent) return { state: 'offline', reason: `Its host ${row.host} no longer sees it. Plug it back in.` };
  if (!row.mode) {
    const reason = 'It is not used until an admin enrols it as dedicated or personal.';
    return { state: 'new', reason: row.fault === null ? reason : `${reason} ${row.fault}` };
  }
  if (row.lease === 'active') return { state: 'leased', reason: 'A session holds it until that ends or expires.' };
  if (row.lease === 'cleaning') return { state: 'cleaning', reason: 'Its host is cleaning up after the last session.' };
  if (row.fault !== null) return { state: 'unhealthy', reason: row.fault };
  if (row.preparing) return { state: 'preparing', reason: 'Its host is checking that it takes commands.' };
  return { state: 'ready' };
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
