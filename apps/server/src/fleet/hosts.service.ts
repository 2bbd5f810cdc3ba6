import { Injectable } from '@nestjs/common';
import type { JoinAnswer, Registration, Welcome } from '#contract';
import type { Principal } from '../auth/principal.js';
import { Tokens } from '../auth/tokens.js';
import type { Prisma } from '../generated/client.js';
import { ApiError } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { Log } from '../infrastructure/log.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { DevicesService } from './devices.service.js';

/** One connection of one host process. */
export interface LinkIdentity {
  linkId: string;
  bootId: string;
  host: Principal & { hostId: string };
}

/** A host's row: its name, the copy that holds its link, and its clock. */
@Injectable()
export class HostsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly tokens: Tokens,
    private readonly devices: DevicesService,
    private readonly log: Log,
  ) {}

  /** A host that lost its credential joins again by its name, and keeps its devices. */
  async join(caller: Principal, name: string): Promise<JoinAnswer> {
    await this.database.host.createMany({ data: { id: newId('host'), name }, skipDuplicates: true });
    const { id: hostId, linkId } = await this.database.host.findUniqueOrThrow({ where: { name } });
    if (linkId !== null) {
      const remedy = 'Stop that one, or choose another name with --name.';
      throw new ApiError(409, 'name_taken', `A host named ${JSON.stringify(name)} is connected. ${remedy}`);
    }
    await this.tokens.revoke({ hostId });
    const mayEnrol = caller.rights.includes('enrol');
    const { subject, projectId } = caller;
    const token = await this.tokens.issue({
      subject,
      projectId,
      hostId,
      rights: mayEnrol ? ['host', 'enrol'] : ['host'],
    });
    return { hostId, token, mayEnrol };
  }

  /** Registering makes a link the host's own, in place of any earlier one. */
  async register({ host, linkId, bootId }: LinkIdentity, { devices: reports }: Registration): Promise<Welcome> {
    const { hostTimeoutMs, heartbeatMs, graceMs } = this.settings.clocks;
    const where = { id: host.hostId };
    const { earlierLinkId, devices } = await this.database.withBoardLock(async (tx) => {
      const earlier = await tx.host.findUniqueOrThrow({ where });
      const link = { copyId: this.cluster.copyId, linkId, bootId, linkedAt: new Date() };
      await tx.host.update({
        where,
        data: { lostAt: fromNow(hostTimeoutMs), ...(earlier.linkId !== linkId && link) },
      });
      return { earlierLinkId: earlier.linkId, devices: await this.devices.register(tx, host, reports) };
    });
    if (earlierLinkId && earlierLinkId !== linkId) this.cluster.publish(`drop-link:${earlierLinkId}`);
    this.cluster.announce('host', host.hostId);
    this.devices.announceChange();
    this.log.info('A host registered', { hostId: host.hostId, devices: devices.length });
    return { devices, heartbeatMs, graceMs };
  }

  /** Answers whether the link is still the host's own. */
  async heard({ host, linkId }: LinkIdentity): Promise<boolean> {
    const { count } = await this.database.host.updateMany({
      where: { id: host.hostId, linkId },
      data: { lostAt: fromNow(this.settings.clocks.hostTimeoutMs) },
    });
    return count > 0;
  }

  /** Their leases live on, until the hosts' clocks run out. */
  async unlink(where: Prisma.HostWhereInput): Promise<void> {
    for (const { id, linkId } of await this.database.host.findMany({ where: { linkId: { not: null }, ...where } })) {
      await this.database.host.updateMany({ where: { id, linkId }, data: { linkId: null, copyId: null } });
      this.cluster.publish(`drop-link:${linkId}`);
      this.cluster.announce('host', id);
      this.cluster.publish('board');
      this.log.info('A host is disconnected', { hostId: id });
    }
  }
}
