import { type Host, HOST_PROTOCOL } from '#contract';
import type { Host as StoredHost } from '../generated/client.js';
import type { Transaction } from '../infrastructure/database/database.js';
import { VERSION } from '../infrastructure/version.js';

export type HostRow = StoredHost & { devices: number; leased: number };

/** All of them, or the one with this id or name. An id outranks another host's name. */
export function readHosts(tx: Transaction, idOrName: string | null = null): Promise<HostRow[]> {
  return tx.$queryRaw`
    SELECT h.*, count(d.id)::int AS devices, count(l.id)::int AS leased
    FROM "Host" h
    LEFT JOIN "Device" d ON d."hostId" = h.id AND NOT d.removed
    LEFT JOIN "Lease" l ON l."deviceId" = d.id AND l.state = 'active'
    WHERE NOT h.removed AND (${idOrName}::text IS NULL OR ${idOrName} IN (h.id, h.name))
    GROUP BY h.id
    ORDER BY h.id = ${idOrName} DESC, h.name`;
}

export function whyIncompatible({ version, protocol }: { version?: string | null; protocol?: number | null }): string {
  const host = `The host runs Tapyard ${version ?? 'of an unknown version'} (host protocol ${protocol ?? 'unknown'})`;
  return `${host}, and the farm ${VERSION} (host protocol ${HOST_PROTOCOL}). Run the farm's version on the host.`;
}

function conditionOf(row: HostRow): Pick<Host, 'state' | 'reason' | 'deadline'> {
  const { id, linkId, protocol, hold, note, leased, departure } = row;
  const remedy = `End that with \`tapyard hosts resume ${id}\`.`;
  if (linkId === null && protocol !== null && protocol !== HOST_PROTOCOL) {
    return { state: 'incompatible', reason: whyIncompatible(row) };
  }
  if (hold === 'maintenance' && leased === 0) {
    return { state: 'maintenance', reason: `It is set aside for maintenance: ${JSON.stringify(note)}. ${remedy}` };
  }
  if (linkId === null) {
    const reason =
      departure === 'stopped'
        ? 'It was stopped. Start it again.'
        : 'It is not connected. Start it, or check its network.';
    return { state: 'offline', reason, deadline: leased > 0 ? row.lostAt.toISOString() : undefined };
  }
  if (hold) return { state: leased > 0 ? 'draining' : 'drained', reason: `It takes no new sessions. ${remedy}` };
  return { state: 'online' };
}

export function hostView(row: HostRow): Host {
  return {
    id: row.id,
    name: row.name,
    ...conditionOf(row),
    version: row.version ?? undefined,
    connectedAt: row.linkId === null ? undefined : row.linkedAt?.toISOString(),
    signingEndsAt: row.signingEndsAt?.toISOString(),
    devices: row.devices,
    leased: row.leased,
  };
}
