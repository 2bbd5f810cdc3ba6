// What follows when an attempt ends. Every function here runs in a transaction that holds the run's lock.
import { type Attempt as AttemptView, runVerdictSchema, type StepResult, type Verdict } from '#contract';
import type { Attempt, Prisma, Run } from '../generated/client.js';
import { storable, type Transaction } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { planOf, type RunPlan } from './planning/plan.js';

/** How often a script is tried again after a fault of the farm or the phone. */
const RETRIES_AFTER_FAULTS = 2;
export const IS_OPEN = { state: { in: ['queued', 'running'] } } satisfies Prisma.AttemptWhereInput;

export interface Ending {
  state: Verdict | 'skipped';
  reason?: string;
  durationMs?: number;
}

/** One change to a run. What it touches is marked with its revision, by which followers find it. */
export interface Change {
  tx: Transaction;
  runId: string;
  revision: number;
  plan: RunPlan;
}

/** Whoever changes a run's attempts does this or `beginChange` first, so no two wait for each other. */
export async function lockRun(tx: Transaction, runId: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM "Run" WHERE id = ${runId} FOR NO KEY UPDATE`;
}

/** Only for a real change, since it wakes whoever waits for news. A run with a verdict changes no more. */
export async function beginChange(tx: Transaction, runId: string): Promise<Change | undefined> {
  const [run] = await tx.$queryRaw<Pick<Run, 'revision' | 'plan'>[]>`
    UPDATE "Run" SET revision = revision + 1 WHERE id = ${runId} AND verdict IS NULL RETURNING revision, plan`;
  return run && { tx, runId, revision: run.revision, plan: planOf(run) };
}

/** Ends a running attempt, and queues the next for its script if one is due. */
export async function endAttempt(change: Change, id: string, reported: Ending): Promise<void> {
  const { tx, plan, revision } = change;
  const isIdle = reported.state === 'passed' && (await skippedEveryStep(tx, id));
  const ending: Ending = isIdle
    ? { ...reported, state: 'skipped', reason: 'Every one of its steps was skipped.' }
    : reported;
  const [attempt] = await tx.attempt.updateManyAndReturn({
    where: { id, state: 'running' },
    data: { ...ending, reason: ending.reason && storable(ending.reason), revision },
  });
  if (!attempt) return;
  const { state, failures, faults } = attempt;
  if (reported.state === 'passed' && failures > 0)
    await tx.attempt.updateMany({ where: { id }, data: { state: 'flaky' } });
  const failedStep = state === 'failed' ? await noteFailedStep(tx, id) : undefined;

  // What the policy or a person has refused would only be refused again.
  const mayPass = !failedStep?.message.startsWith('Error not_allowed:');
  const isRetried =
    state === 'failed' ? mayPass && failures < plan.retries : state === 'infra' && faults < RETRIES_AFTER_FAULTS;
  if (isRetried) return retry(change, [attempt]);
  await skipWhatDependsOn(change, attempt);
  await closeIfOver(change);
}

/** Ends the open attempts that fit, for good. */
export async function endAttempts(change: Change, where: Prisma.AttemptWhereInput, ending: Ending): Promise<void> {
  const { tx, runId, revision } = change;
  await tx.attempt.updateMany({
    where: { AND: [{ runId }, IS_OPEN, where] },
    data: { ...ending, reason: ending.reason && storable(ending.reason), revision },
  });
  await closeIfOver(change);
}

/** Queues a new attempt in the place of each of these, which have ended. */
export async function retry({ tx, revision }: Change, attempts: Attempt[]): Promise<void> {
  await tx.attempt.updateMany({
    where: { id: { in: attempts.map(({ id }) => id) } },
    data: { retried: true, revision },
  });
  const data = attempts.map((attempt): Prisma.AttemptCreateManyInput => {
    const { projectId, runId, position, variant, pool, rank, name, file, state, avoid } = attempt;
    const device = attempt.device as AttemptView['device'];
    return {
      ...{ id: newId('attempt'), projectId, runId, position, variant, pool, rank, name, file, revision },
      number: attempt.number + 1,
      failures: attempt.failures + Number(state === 'failed'),
      faults: attempt.faults + Number(state === 'infra'),
      avoid: state === 'infra' && device ? [...new Set([...avoid, device.id])] : avoid,
    };
  });
  await tx.attempt.createMany({ data });
}

/** Step 0 only opens the app. Inside a text, these quotes would be escaped. */
async function skippedEveryStep(tx: Transaction, attemptId: string): Promise<boolean> {
  const [steps] = await tx.$queryRaw<{ areSkipped: boolean | null }[]>`
    SELECT bool_and(result LIKE '%"status":"skipped"%') AS "areSkipped"
    FROM "Step" WHERE "attemptId" = ${attemptId} AND number > 0`;
  return steps?.areSkipped === true;
}

/** The first, since a flow's closing steps are played after a failure, and may fail too. */
async function noteFailedStep(tx: Transaction, attemptId: string): Promise<AttemptView['failedStep']> {
  const step = await tx.step.findFirst({ where: { attemptId, hasFailed: true }, orderBy: { number: 'asc' } });
  if (!step) return undefined;
  const { number, file, line, title, message } = JSON.parse(step.result) as StepResult;
  const failedStep = { number, file, line, title, message };
  await tx.attempt.updateMany({ where: { id: attemptId }, data: { failure: JSON.stringify(failedStep) } });
  return failedStep;
}

async function skipWhatDependsOn(change: Change, { state, name, pool, variant }: Attempt): Promise<void> {
  const { failFast, continueOnFailure, pools } = change.plan;
  if (state === 'failed' && failFast) {
    return endAttempts(change, {}, { state: 'skipped', reason: `The run stopped at its first failure, in ${name}.` });
  }
  const breaksSequence = state === 'failed' ? !continueOnFailure : state !== 'passed' && state !== 'skipped';
  if (pools[pool]?.inOrder && breaksSequence) {
    const reason = `It comes after ${name}, which did not pass.`;
    await endAttempts(change, { pool, variant }, { state: 'skipped', reason });
  }
}

/** The verdict, and the wiping of all that could hold a secret, are part of the last attempt's ending. */
async function closeIfOver({ tx, runId }: Change): Promise<void> {
  if (await tx.attempt.findFirst({ where: { runId, ...IS_OPEN }, select: { id: true } })) return;
  const ended = await tx.attempt.groupBy({ by: ['state'], where: { runId, retried: false } });
  const worst = runVerdictSchema.options.findLast((verdict) => ended.some(({ state }) => state === verdict));
  const data = { verdict: worst ?? 'infra', endedAt: new Date(), inputs: null } as const;
  await tx.run.updateMany({ where: { id: runId, verdict: null }, data });
  await tx.runScript.deleteMany({ where: { runId } });
}
