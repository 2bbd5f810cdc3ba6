import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import type { Script } from '#contract';
import { HostLinks, type Route } from '../fleet/host-links.js';
import type { Attempt, Prisma, Run } from '../generated/client.js';
import { Database } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { Releases } from '../sessions/scheduling/releases.js';
import { Scheduler } from '../sessions/scheduling/scheduler.js';
import { grantOf, type HeldLease, WITH_LEASES } from '../sessions/session-store.js';
import { lockRun, raiseRevision, RunStore } from './run-store.js';
import { scriptDeadlineMs } from './scripts.js';

const ORDER_TIMEOUT_MS = 5000;
/** How long a restarted host has to send what its journal holds. */
const JOURNAL_WAIT_MS = 2000;

const orderAnswerSchema = z.object({ accepted: z.boolean(), reason: z.string().optional() });

/**
 * Takes a run one step further, judging by its rows alone, so a job may be lost, repeated or run beside its twin.
 * A run holds one session at a time, and its scripts take turns on that session's phone.
 */
@Injectable()
export class Dispatcher implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly jobs: Jobs,
    private readonly links: HostLinks,
    private readonly scheduler: Scheduler,
    private readonly releases: Releases,
    private readonly store: RunStore,
  ) {}

  onModuleInit(): void {
    this.jobs.handle('advance-run', ({ runId }) => this.advance(runId));
    this.jobs.handle('sweep', () => this.rebuildJobs());
  }

  sessionFor(run: Pick<Run, 'projectId' | 'owner' | 'selector' | 'waitMs'>): Prisma.SessionCreateManyRunInput {
    const { projectId, owner, selector } = run;
    const idleAt = fromNow(run.waitMs);
    return { id: newId('s', 10), projectId, owner, selectors: [selector], apps: [], idleAt };
  }

  private async rebuildJobs(): Promise<void> {
    const isWaitingInLine = {
      sessions: { some: { state: 'queued' } },
      attempts: { some: { state: 'queued' } },
    } as const;
    const runs = await this.database.run.findMany({ where: { finishedAt: null, NOT: isWaitingInLine } });
    for (const run of runs) this.jobs.add('advance-run', { runId: run.id });
  }

  private async advance(runId: string): Promise<void> {
    const attempt = await this.database.attempt.findFirst({
      where: { runId, state: { in: ['queued', 'running'] } },
      orderBy: { position: 'asc' },
      include: { run: true },
    });
    if (!attempt) {
      await this.releases.end({ runId }, 'ended', 'Its run is over.');
      return this.jobs.add('report-run', { runId });
    }

    const session = await this.database.session.findFirstOrThrow({
      where: { runId, ...(attempt.leaseId && { leases: { some: { id: attempt.leaseId } } }) },
      orderBy: { ticket: 'desc' },
      include: WITH_LEASES,
    });
    const [lease] = session.leases;
    if (session.state === 'queued') return;
    const lost = { state: 'infra', reason: session.reason ?? undefined } as const;
    if (!lease) return this.store.end(runId, { state: 'queued' }, lost);
    if (session.state === 'active') {
      return attempt.state === 'queued' ? this.start(attempt, lease) : this.follow(attempt, lease);
    }
    if (attempt.state === 'running') return this.store.end(runId, { id: attempt.id }, lost);

    await this.database.session.createMany({ data: { ...this.sessionFor(attempt.run), runId }, skipDuplicates: true });
    this.scheduler.announceRequest();
  }

  private async start(attempt: Attempt, lease: HeldLease): Promise<void> {
    if (await this.database.attempt.count({ where: { runId: attempt.runId, leaseId: lease.id, state: 'infra' } })) {
      // The phone goes through clean-up and its health probe before it is trusted with another script.
      return this.releases.end({ id: lease.sessionId }, 'ended', 'A script could not run on its phone.');
    }
    const route = await this.links.routeTo(lease.device.hostId);
    if (!route) return;

    const isClaimed = await this.database.$transaction(async (tx) => {
      await lockRun(tx, attempt.runId);
      const { count } = await tx.attempt.updateMany({
        where: { id: attempt.id, state: 'queued' },
        data: { state: 'running', leaseId: lease.id, bootId: route.bootId },
      });
      if (count === 0) return false;
      await raiseRevision(tx, attempt.runId);
      // The session's idle clock is the attempt's deadline.
      const idleAt = fromNow(this.order(attempt).deadlineMs + this.settings.clocks.hostTimeoutMs);
      await tx.session.update({ where: { id: lease.sessionId }, data: { idleAt } });
      return true;
    });
    this.store.announce(attempt.runId);
    if (isClaimed) await this.send(attempt, lease, route);
  }

  private async follow(attempt: Attempt, lease: HeldLease): Promise<void> {
    const route = await this.links.routeTo(lease.device.hostId);
    if (!route) return;
    if (route.bootId === attempt.bootId) return attempt.accepted ? undefined : this.send(attempt, lease, route);

    const where = { id: route.hostId, linkedAt: { lt: fromNow(-JOURNAL_WAIT_MS) } };
    if (await this.database.host.count({ where })) {
      const reason = "The phone's host restarted during the script.";
      await this.store.end(attempt.runId, { id: attempt.id }, { state: 'infra', reason });
    }
  }

  private order(attempt: Attempt): { attemptId: string; deadlineMs: number; script: Script } {
    const script = JSON.parse(attempt.script as string) as Script;
    const deadlineMs = Math.min(scriptDeadlineMs(script), this.settings.clocks.maxSessionMs);
    return { attemptId: attempt.id, deadlineMs, script };
  }

  /** An order that is not acknowledged is sent again after the next sweep. */
  private async send(attempt: Attempt, lease: HeldLease, route: Route): Promise<void> {
    const order = { ...grantOf(lease), ...this.order(attempt) };
    const delivery = await this.links.send(route, 'attempt', order, ORDER_TIMEOUT_MS);
    if (delivery.fate !== 'answered') return;
    const { accepted, reason } = orderAnswerSchema.parse(delivery.answer);
    if (accepted) await this.database.attempt.updateMany({ where: { id: attempt.id }, data: { accepted } });
    else await this.store.end(attempt.runId, { id: attempt.id }, { state: 'infra', reason });
  }
}
