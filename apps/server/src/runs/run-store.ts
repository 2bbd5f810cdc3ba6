import { Injectable } from '@nestjs/common';
import type { Attempt, Run, StepResult, Verdict } from '#contract';
import type { Prisma } from '../generated/client.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database, storable, type Transaction } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Scheduler } from '../sessions/scheduling/scheduler.js';

export const REPORT_NAMES = ['report.html', 'report.json', 'junit.xml'] as const;
export type ReportName = (typeof REPORT_NAMES)[number];

const WHOLE_RUN = {
  sessions: { where: { state: 'queued' }, select: { id: true } },
  attempts: {
    orderBy: { position: 'asc' },
    omit: { script: true },
    include: { steps: { orderBy: { number: 'asc' } }, lease: { include: { device: true } } },
  },
} as const;
type RunRow = Prisma.RunGetPayload<{ include: typeof WHOLE_RUN }>;

export interface Ending {
  state: Verdict;
  reason?: string;
  durationMs?: number;
}

/** Ends the attempts that fit and are still open, and wipes their scripts. Answers how many it ended. */
export async function endAttempts(tx: Transaction, where: Prisma.AttemptWhereInput, ending: Ending): Promise<number> {
  const { count } = await tx.attempt.updateMany({
    where: { AND: [where, { state: { in: ['queued', 'running'] } }] },
    data: { ...ending, reason: ending.reason && storable(ending.reason), script: null },
  });
  return count;
}

/** Whoever changes a run's attempts does this first, so no two wait for each other. */
export async function lockRun(tx: Transaction, runId: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM "Run" WHERE id = ${runId} FOR NO KEY UPDATE`;
}

/** Only with a change, since it wakes whoever waits for news. */
export async function raiseRevision(tx: Transaction, runId: string): Promise<void> {
  await tx.$executeRaw`UPDATE "Run" SET revision = revision + 1 WHERE id = ${runId} AND "finishedAt" IS NULL`;
}

@Injectable()
export class RunStore {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly scheduler: Scheduler,
  ) {}

  /** The newest runs that fit. */
  async read(where: Prisma.RunWhereInput, take: number): Promise<Run[]> {
    const rows = await this.database.run.findMany({ where, take, orderBy: { createdAt: 'desc' }, include: WHOLE_RUN });
    return Promise.all(rows.map((row) => this.view(row)));
  }

  async end(runId: string, where: Prisma.AttemptWhereInput, ending: Ending): Promise<void> {
    await this.database.$transaction(async (tx) => {
      await lockRun(tx, runId);
      if (await endAttempts(tx, { runId, ...where }, ending)) await raiseRevision(tx, runId);
    });
    this.announce(runId);
    this.jobs.add('advance-run', { runId });
  }

  announce(runId: string): void {
    this.cluster.publish(`run:${runId}`);
  }

  private async view(row: RunRow): Promise<Run> {
    const [queued] = row.sessions;
    const standing = queued && (await this.scheduler.standingOf(queued.id));
    const waiting = standing && `Number ${standing.position} in line. ${standing.reason}`;
    const attempts = row.attempts.map((attempt) => attemptView(attempt, waiting));
    const pictures = new Set(row.attempts.flatMap(({ steps }) => steps.flatMap(({ picture }) => picture ?? [])));
    const hasStarted = attempts.some(({ state }) => state !== 'queued');
    return {
      id: row.id,
      state: row.finishedAt ? 'finished' : hasStarted ? 'running' : 'queued',
      revision: row.revision,
      createdAt: row.createdAt.toISOString(),
      attempts,
      artifacts: [...(row.finishedAt ? REPORT_NAMES : []), ...pictures],
    };
  }
}

function attemptView(row: RunRow['attempts'][number], waiting: string | undefined): Attempt {
  const device = row.lease?.device;
  return {
    id: row.id,
    script: { name: row.name, file: row.file ?? undefined, stepCount: row.stepCount },
    state: row.state,
    reason: row.state === 'queued' ? waiting : (row.reason ?? undefined),
    device: device && { id: device.id, name: device.name, platform: device.platform },
    durationMs: row.durationMs ?? undefined,
    steps: row.steps.map(({ result }) => JSON.parse(result) as StepResult),
  };
}
