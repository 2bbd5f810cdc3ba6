import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HostLinks } from '../../fleet/host-links.js';
import type { Prisma } from '../../generated/client.js';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database, storable } from '../../infrastructure/database/database.js';
import { Log } from '../../infrastructure/log.js';
import { grantOf, type HeldLease, SessionStore } from '../session-store.js';
import { Scheduler } from './scheduler.js';

const CLEAN_UP_TIMEOUT_MS = 120_000;

const releaseAnswerSchema = z.object({ done: z.boolean() });

/** The one way that a session ends, and the one way that a device becomes free: through its host's clean-up. */
@Injectable()
export class Releases {
  private readonly beingCleaned = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly links: HostLinks,
    private readonly store: SessionStore,
    private readonly scheduler: Scheduler,
    private readonly log: Log,
  ) {}

  /** Ends the live sessions that fit. It does not wait for the clean-up. */
  async end(where: Prisma.SessionWhereInput, state: 'ended' | 'expired', reason: string): Promise<void> {
    const { sessions, leases } = await this.database.$transaction(async (tx) => {
      const sessions = await tx.session.updateManyAndReturn({
        where: { ...where, endedAt: null },
        data: { state, reason: storable(reason), endedAt: new Date() },
        select: { id: true, runId: true },
      });
      if (sessions.length === 0) return { sessions, leases: [] };
      const leases = await tx.lease.updateManyAndReturn({
        where: { sessionId: { in: sessions.map(({ id }) => id) }, state: 'active' },
        data: { state: 'cleaning' },
        include: { device: true },
      });
      return { sessions, leases };
    });
    for (const session of sessions) {
      this.log.info('A session is over', { sessionId: session.id, runId: session.runId, reason });
      this.store.announce(session);
    }
    for (const lease of leases) this.startCleanUp(lease);
    // A request that waited for several devices may have kept free ones from others.
    if (sessions.length > leases.length) this.scheduler.announceRequest();
  }

  /** Asks again for each clean-up whose host was away, or did not answer. */
  async resumeCleanUps(): Promise<void> {
    const leases = await this.database.lease.findMany({ where: { state: 'cleaning' }, include: { device: true } });
    for (const lease of leases) this.startCleanUp(lease);
  }

  private startCleanUp(lease: HeldLease): void {
    const isUnplugged = lease.device.lostAt !== null;
    if (isUnplugged || this.beingCleaned.has(lease.id)) return;
    this.beingCleaned.add(lease.id);
    const cleaning = this.cleanUp(lease).finally(() => this.beingCleaned.delete(lease.id));
    this.log.background('releasing a device', cleaning);
  }

  private async cleanUp(lease: HeldLease): Promise<void> {
    const route = await this.links.routeTo(lease.device.hostId);
    const delivery = route && (await this.links.send(route, 'release', grantOf(lease), CLEAN_UP_TIMEOUT_MS));
    if (delivery?.fate !== 'answered' || !releaseAnswerSchema.parse(delivery.answer).done) return;

    await this.database
      .$executeRaw`UPDATE "Lease" SET state = 'released' WHERE id = ${lease.id} AND state = 'cleaning'`;
    this.cluster.announce('lease', lease.id);
    this.cluster.publish('board');
    await this.scheduler.grantWhatIsFree();
  }
}
