import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HostsService } from '../../fleet/hosts.service.js';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { Jobs } from '../../infrastructure/jobs.js';
import { Settings } from '../../infrastructure/settings.js';
import { coalesced, describeDuration } from '../../infrastructure/timing.js';
import { whyWaiting } from './explanations.js';
import type { Wait } from './matcher.js';
import { Releases } from './releases.js';
import { readPlan, Scheduler } from './scheduler.js';

interface LostLease {
  sessionId: string;
  deviceId: string;
  refusal: string | null;
  host: string;
  isHostLost: boolean;
  isRevoked: boolean;
}

/** Reads the clocks, and finds whatever a lost job or message left undone. */
@Injectable()
export class Sweeper implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly hosts: HostsService,
    private readonly releases: Releases,
    private readonly scheduler: Scheduler,
  ) {}

  async onModuleInit(): Promise<void> {
    this.jobs.handle(
      'sweep',
      coalesced(() => this.sweep()),
    );
    // Before any request, which would otherwise see the clocks as they stood when the farm stopped.
    await this.database.withBoardLock((tx) => this.forgiveDowntime(tx, new Date()));
  }

  private async sweep(): Promise<void> {
    const { now, wasDown, waits } = await this.database.withBoardLock(async (tx) => {
      const now = new Date();
      return { now, wasDown: await this.forgiveDowntime(tx, now), waits: await this.keepRunsWaiting(tx) };
    });
    if (wasDown) this.cluster.publish('everything');
    await this.hosts.unlink({ lostAt: { lt: now } });
    await this.endLostLeases(now);
    await this.expire(now, waits);
    await this.releases.resumeCleanUps();
    await this.scheduler.grantWhatIsFree();
  }

  /** Time in which no copy could sweep, for want of a server or a database, is added to every clock. */
  private async forgiveDowntime(tx: Transaction, now: Date): Promise<boolean> {
    const { tickMs } = this.settings.clocks;
    const { sweptAt } = await tx.farm.findFirstOrThrow();
    await tx.farm.updateMany({
      data: { sweptAt: now, sweptBy: this.cluster.copyId, sweptAlone: !this.settings.suitsSeveralCopies },
    });
    const gapMs = now.getTime() - sweptAt.getTime();
    if (gapMs < 2 * tickMs) return false;
    await tx.$executeRaw`
      WITH gap AS (SELECT make_interval(secs => ${gapMs / 1000}) AS span),
        hosts AS (UPDATE "Host" SET "lostAt" = "lostAt" + span FROM gap WHERE "lostAt" > ${sweptAt}),
        devices AS (UPDATE "Device" SET "lostAt" = "lostAt" + span FROM gap WHERE "lostAt" > ${sweptAt})
      UPDATE "Session" SET "idleAt" = "idleAt" + span, "endsAt" = "endsAt" + span FROM gap
      WHERE state IN ('queued', 'active')`;
    return true;
  }

  /** Nobody has to ask after a run. It waits as long as its queue moves, but only its own wait for a phone that is away. */
  private async keepRunsWaiting(tx: Transaction): Promise<Map<string, Wait>> {
    const { queue, waits } = await readPlan(tx);
    const ids = queue.filter(({ id, runId }) => runId && waits.get(id)?.isMoving !== false).map(({ id }) => id);
    if (ids.length > 0) {
      await tx.$executeRaw`
        UPDATE "Session" s SET "idleAt" = ${new Date()}::timestamp + r."waitMs" * interval '1 millisecond'
        FROM "Run" r WHERE r.id = s."runId" AND s.id = ANY(${ids}) AND s.state = 'queued'`;
    }
    return waits;
  }

  private async endLostLeases(now: Date): Promise<void> {
    const leases = await this.database.$queryRaw<LostLease[]>`
      SELECT l."sessionId", l."deviceId", l.refusal, h.name AS host, h."lostAt" < ${now} AS "isHostLost",
             l.epoch <= d."revokedEpoch" AS "isRevoked"
      FROM "Lease" l JOIN "Device" d ON d.id = l."deviceId" JOIN "Host" h ON h.id = d."hostId"
      WHERE l.state = 'active'
        AND (h."lostAt" < ${now} OR d."lostAt" < ${now} OR l.epoch <= d."revokedEpoch" OR l.refusal IS NOT NULL)`;
    const timeout = describeDuration(this.settings.clocks.hostTimeoutMs);
    for (const { sessionId, deviceId, refusal, host, isHostLost, isRevoked } of leases) {
      let reason = `The device ${deviceId} was disconnected for ${timeout}.`;
      if (isHostLost) reason = `The host ${host} was not heard from for ${timeout}.`;
      if (isRevoked) reason = `The enrolment of ${deviceId} changed.`;
      await this.releases.end({ id: sessionId }, 'ended', refusal ?? reason);
    }
  }

  private async expire(now: Date, waits: Map<string, Wait>): Promise<void> {
    const { idleMs, queueMs, claimMs } = this.settings.clocks;
    const isDue = { OR: [{ idleAt: { lt: now } }, { endsAt: { lt: now } }] };
    const due = await this.database.session.findMany({ where: { state: { in: ['queued', 'active'] }, ...isDue } });
    for (const { id, state, runId, claimed, endsAt } of due) {
      const wait = waits.get(id);
      let reason = runId ? 'Its host gave no verdict in time.' : `It was not used for ${describeDuration(idleMs)}.`;
      if (!claimed) reason = `Nobody asked after it or used it within ${describeDuration(claimMs)} of its grant.`;
      if (state === 'queued') reason = `Nobody asked after it for ${describeDuration(queueMs)} while it was queued.`;
      if (runId && wait) reason = `No phone could take it. ${whyWaiting(wait)}`;
      if (endsAt && endsAt < now) reason = 'It reached its maximum duration.';
      await this.releases.end({ id, state, ...isDue }, 'expired', reason);
    }
  }
}
