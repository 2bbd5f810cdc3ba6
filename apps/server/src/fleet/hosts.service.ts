import { Injectable } from '@nestjs/common';
import {
  type Handshake,
  HOST_PROTOCOL,
  type JoinAnswer,
  type JoinRequest,
  type Registration,
  type Welcome,
} from '#contract';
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
import { DeviceReports } from './device-reports.js';
import { DevicesService } from './devices.service.js';
import { noteHistory } from './history.js';
import { whyIncompatible } from './host-rows.js';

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
    private readonly reports: DeviceReports,
    private readonly log: Log,
  ) {}

  /** A host that lost its credential joins again by its name, and keeps its devices. */
  async join(caller: Principal, { name, formerId }: JoinRequest): Promise<JoinAnswer> {
    await this.database.host.createMany({ data: { id: newId('host'), name }, skipDuplicates: true });
    const { id: hostId, linkId, removed } = await this.database.host.findUniqueOrThrow({ where: { name } });
    if (removed && hostId === formerId) {
      throw new ApiError(403, 'forbidden', 'An admin removed it. To add it again, start it with a join token.');
    }
    if (linkId !== null) {
      const remedy = 'Stop that one, or choose another name with --name.';
      throw new ApiError(409, 'name_taken', `A host named ${JSON.stringify(name)} is connected. ${remedy}`);
    }
    const mayEnrol = caller.rights.includes('enrol');
    // Whoever takes a host's place is sent its phones' leases, and their secrets.
    if (!mayEnrol && (await this.database.device.count({ where: { hostId, mode: { not: null } } })) > 0) {
      const remedy = 'Take its place with a join token that may enrol, or choose another name with --name.';
      throw new ApiError(409, 'name_taken', `A host named ${JSON.stringify(name)} has enrolled phones. ${remedy}`);
    }
    await this.tokens.revoke({ hostId });
    if (removed) await this.database.host.update({ where: { id: hostId }, data: { removed: false } });
    const { subject, projectId } = caller;
    const token = await this.tokens.issue({
      subject,
      projectId,
      hostId,
      rights: mayEnrol ? ['host', 'enrol'] : ['host'],
    });
    return { hostId, token, mayEnrol };
  }

  /** Keeps a host's version, so that an admin sees why one is refused. Answers false for a host that was removed. */
  async greet(hostId: string, { version, protocol }: Pick<Handshake, 'version' | 'protocol'>): Promise<boolean> {
    const host = await this.database.host.findUnique({ where: { id: hostId, removed: false } });
    if (!host) return false;
    if (host.version === (version ?? null) && host.protocol === protocol) return true;
    await this.database.host.update({ where: { id: hostId }, data: { version: version ?? null, protocol } });
    if (protocol !== HOST_PROTOCOL) {
      const text = `incompatible: ${whyIncompatible({ version, protocol })}`;
      await noteHistory(this.database, [{ hostId, type: 'state', text }]);
      this.cluster.announce('host', hostId);
    }
    return true;
  }

  /** Registering makes a link the host's own, in place of any earlier one. */
  async register({ host, linkId, bootId }: LinkIdentity, registration: Registration): Promise<Welcome> {
    const { hostTimeoutMs, heartbeatMs, graceMs } = this.settings.clocks;
    const { hostId } = host;
    const { earlierLinkId, devices, isNews, affectedHostIds } = await this.database.withBoardLock(async (tx) => {
      const where = { id: hostId, removed: false };
      const earlier = await tx.host.findUniqueOrThrow({ where });
      const isNewLink = earlier.linkId !== linkId;
      const link = { copyId: this.cluster.copyId, linkId, bootId, linkedAt: new Date(), departure: null };
      const signingEndsAt = registration.signingEndsAt ?? null;
      await tx.host.update({ where, data: { lostAt: fromNow(hostTimeoutMs), signingEndsAt, ...(isNewLink && link) } });
      if (isNewLink) await noteHistory(tx, [{ hostId, type: 'state', text: `The host ${earlier.name} connected.` }]);
      const reporter = { ...host, hostName: earlier.name, isInMaintenance: earlier.hold === 'maintenance' };
      return { earlierLinkId: earlier.linkId, ...(await this.reports.store(tx, reporter, registration.devices)) };
    });
    if (earlierLinkId !== linkId) {
      if (earlierLinkId) this.cluster.publish(`drop-link:${earlierLinkId}`);
      this.cluster.announce('host', hostId);
      this.log.info('A host registered', { hostId, devices: devices.length });
    }
    if (isNews || earlierLinkId !== linkId) this.devices.announceChange(affectedHostIds.filter((id) => id !== hostId));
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

  /** It is being stopped. Its leases wait for it as after any other disconnection, so that a restart keeps them. */
  async leave({ host: { hostId }, linkId }: LinkIdentity): Promise<void> {
    const { count } = await this.database.host.updateMany({
      where: { id: hostId, linkId },
      data: { departure: 'stopped' },
    });
    if (count > 0) await noteHistory(this.database, [{ hostId, type: 'state', text: 'The host was stopped.' }]);
  }

  /** Their leases live on, until the hosts' clocks run out. */
  async unlink(where: Prisma.HostWhereInput): Promise<void> {
    const hosts = await this.database.host.findMany({ where: { linkId: { not: null }, ...where } });
    for (const { id, linkId, departure } of hosts) {
      const { count } = await this.database.host.updateMany({
        where: { id, linkId },
        data: { linkId: null, copyId: null },
      });
      this.cluster.publish(`drop-link:${linkId}`);
      this.cluster.announce('host', id);
      this.cluster.publish('board');
      this.log.info('A host is disconnected', { hostId: id });
      if (count > 0 && departure === null) {
        await noteHistory(this.database, [{ hostId: id, type: 'state', text: "The host's link dropped." }]);
      }
    }
  }
}
