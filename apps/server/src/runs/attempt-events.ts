import { Injectable } from '@nestjs/common';
import { artifactNameSchema } from '#contract';
import { type FreshEvent, HostJournal } from '../fleet/host-journal.js';
import type { Attempt, Prisma } from '../generated/client.js';
import { storable, type Transaction } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { type Ending, endAttempts, raiseRevision, RunStore } from './run-store.js';

/** Stores the steps and verdicts that hosts report. News of an attempt that has ended changes nothing. */
@Injectable()
export class AttemptEvents {
  constructor(
    private readonly store: RunStore,
    private readonly jobs: Jobs,
    journal: HostJournal,
  ) {
    journal.addReader((tx, events) => this.read(tx, events));
  }

  private async read(tx: Transaction, events: FreshEvent[]): Promise<(() => void) | void> {
    const ids = new Set(events.flatMap(({ event }) => (event.type === 'call' ? [] : storable(event.attemptId))));
    if (ids.size === 0) return;
    const attempts = await tx.attempt.findMany({
      where: { id: { in: [...ids] }, state: 'running' },
      orderBy: { runId: 'asc' },
    });
    const ended: Attempt[] = [];
    for (const attempt of attempts) {
      const { steps, ending } = newsOf(attempt, events);
      await raiseRevision(tx, attempt.runId);
      if (steps.length > 0) await tx.step.createMany({ data: steps, skipDuplicates: true });
      if (ending && (await endAttempts(tx, { id: attempt.id }, ending))) ended.push(attempt);
    }
    return () => {
      for (const { runId } of attempts) this.store.announce(runId);
      for (const { runId } of ended) this.jobs.add('advance-run', { runId });
    };
  }
}

function newsOf(attempt: Attempt, events: FreshEvent[]): { steps: Prisma.StepCreateManyInput[]; ending?: Ending } {
  const { id: attemptId, projectId } = attempt;
  const steps: Prisma.StepCreateManyInput[] = [];
  for (const { event } of events) {
    if (event.type === 'call' || event.attemptId !== attemptId || event.leaseId !== attempt.leaseId) continue;
    if (event.type === 'verdict') {
      const { verdict: state, reason, durationMs } = event;
      return { steps, ending: { state, reason, durationMs } };
    }
    const { number } = event.step;
    if (number < 0 || number > attempt.stepCount) continue;
    const picture = artifactNameSchema.safeParse(event.step.picture).data;
    const result = JSON.stringify({ ...event.step, picture });
    steps.push({ projectId, attemptId, number, picture, result });
  }
  return { steps };
}
