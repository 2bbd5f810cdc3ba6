import { Injectable } from '@nestjs/common';
import type { AdminOutcome, HistoryEntry, Host, HostOutcome } from '#contract';
import type { Principal } from '../../auth/principal.js';
import { Tokens } from '../../auth/tokens.js';
import type { Prisma } from '../../generated/client.js';
import { ApiError, notFound } from '../../http/api-error.js';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { DevicesService } from '../devices.service.js';
import { History, noteHistory } from '../history.js';
import { type HostRow, hostView, readHosts } from '../host-rows.js';
import { HostsService } from '../hosts.service.js';
import { Evictions, forgetDevices, sessionsOn } from './evictions.js';

/** How long a host that is being removed has to put its phones back as they were. */
const CLEAN_UP_MS = 30_000;

async function findHost(tx: Transaction, idOrName: string): Promise<HostRow> {
  const [row] = await readHosts(tx, idOrName);
  if (!row) throw notFound('host', idOrName);
  return row;
}

/** What a farm admin does with a host, which is named by its id or its name. */
@Injectable()
export class HostAdmin {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly tokens: Tokens,
    private readonly hosts: HostsService,
    private readonly devices: DevicesService,
    private readonly history: History,
    private readonly evictions: Evictions,
  ) {}

  async list(): Promise<Host[]> {
    return (await readHosts(this.database)).map(hostView);
  }

  async get(idOrName: string): Promise<Host> {
    return hostView(await findHost(this.database, idOrName));
  }

  async historyOf(idOrName: string, limit: number): Promise<HistoryEntry[]> {
    return this.history.read({ hostId: (await findHost(this.database, idOrName)).id }, limit);
  }

  /** With a note, it is maintenance. Without, a drain. */
  async hold(caller: Principal, idOrName: string, note: string | null): Promise<HostOutcome> {
    const text =
      note === null ? 'The host was drained.' : `The host was set aside for maintenance: ${JSON.stringify(note)}.`;
    const { id, name, leased } = await this.change(caller, idOrName, text, () => ({
      hold: note === null ? 'drain' : 'maintenance',
      note,
    }));
    const goingOn = leased > 0 ? ' The sessions on its phones go on until they end or are released.' : '';
    return { message: `${name} takes no new sessions.${goingOn}`, host: await this.get(id) };
  }

  async resume(caller: Principal, idOrName: string): Promise<HostOutcome> {
    const { id, name } = await this.change(caller, idOrName, 'The host was resumed.', () => ({
      hold: null,
      note: null,
    }));
    return { message: `${name} is resumed.`, host: await this.get(id) };
  }

  /** Each step leaves the farm sound, so a removal that was cut short is simply asked for again. */
  async remove(caller: Principal, idOrName: string, force = false): Promise<AdminOutcome> {
    const { id: hostId, name } = await this.change(caller, idOrName, 'The host is being removed.', (row) => {
      if (row.leased === 0 || force) return { hold: row.hold ?? 'drain' };
      const remedy = 'Drain it and wait, or use force to end them.';
      throw new ApiError(409, 'busy', `Sessions hold phones on ${row.name}. ${remedy}`);
    });
    const sessionIds = await sessionsOn(this.database, { hostId });
    const ended = await this.evictions.end(sessionIds, `An admin removed the host ${name}.`);
    const uncleaned = await this.awaitCleanUp(hostId);

    await this.change(caller, hostId, 'The host was removed.', async (row, tx) => {
      if (row.leased > 0) throw new ApiError(409, 'busy', `${name} was resumed meanwhile, and is not removed.`);
      await forgetDevices(tx, { hostId });
      return { removed: true, hold: null, note: null, departure: 'stopped' };
    });
    await this.tokens.revoke({ hostId });
    await this.hosts.unlink({ id: hostId });
    const warnings = uncleaned.map((id) => `${id} was not cleaned up after its last session.`);
    return { message: [...ended, `${name} is removed, and its credential is revoked.`, ...warnings].join(' ') };
  }

  /** Answers the devices that are left dirty. Only those that the host can reach are waited for. */
  private async awaitCleanUp(hostId: string): Promise<string[]> {
    const leases = await this.cluster.watch({
      topics: ['lease'],
      waitMs: CLEAN_UP_MS,
      signal: new AbortController().signal,
      read: () =>
        this.database.lease.findMany({
          where: { state: 'cleaning', device: { hostId } },
          include: { device: { include: { host: true } } },
        }),
      until: (left) => left.every(({ device }) => device.lostAt !== null || device.host.linkId === null),
    });
    return leases.map(({ deviceId }) => deviceId);
  }

  /** Answers the host as it was before. */
  private async change(
    caller: Principal,
    idOrName: string,
    text: string,
    decide: (row: HostRow, tx: Transaction) => Prisma.HostUpdateInput | Promise<Prisma.HostUpdateInput>,
  ): Promise<HostRow> {
    const row = await this.database.withBoardLock(async (tx) => {
      const row = await findHost(tx, idOrName);
      await tx.host.update({ where: { id: row.id }, data: await decide(row, tx) });
      await noteHistory(tx, [{ hostId: row.id, type: 'admin', text, by: caller.subject }]);
      return row;
    });
    this.devices.announceChange([row.id]);
    return row;
  }
}
