import { setTimeout as sleep } from 'node:timers/promises';
import { type FarmClient, FarmError } from '#client';
import type { Run } from '#contract';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import { type Progress, waitingAttempt } from './progress.js';

const POLL_SECONDS = 5;
/** An answer this much later than it was due counts as an outage. */
const OVERDUE_MS = 20_000;
const LONGEST_OUTAGE_MS = 120_000;
const RETRY_MS = 500;
const CANCELLING_MS = 10_000;

/** Asks again through a restart of the server. Only for requests that are safe to repeat. */
export async function despiteOutage<Answer>(ask: () => Promise<Answer>, stop: AbortSignal): Promise<Answer> {
  let giveUpAt: number | undefined;
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      stop.throwIfAborted();
      const isOverdue = error instanceof Error && error.name === 'TimeoutError';
      if (!isOverdue && !(error instanceof FarmError && error.isOutage)) throw error;
      if (giveUpAt === undefined) warn('The farm is not answering. Trying again…');
      giveUpAt ??= performance.now() + LONGEST_OUTAGE_MS;
      if (performance.now() > giveUpAt) throw new UserError('The farm did not come back.', 'unreachable');
      await sleep(RETRY_MS, undefined, { signal: stop });
    }
  }
}

export class RunFollower {
  constructor(
    private readonly farm: FarmClient,
    private run: Run,
    private readonly progress: Progress,
  ) {}

  /** The finished run. It is cancelled on `stop`, or when it has had no phone for `waitSeconds`. */
  async finish(waitSeconds: number, stop: AbortSignal): Promise<Run> {
    try {
      await this.follow(waitSeconds, stop);
      if (this.run.state === 'finished') return this.run;
      warn(`No phone came within ${waitSeconds} s; --wait sets how long to wait.`);
    } catch (error) {
      if (!stop.aborted) throw error;
    }
    await this.cancel();
    return this.run;
  }

  private async follow(waitSeconds: number, stop: AbortSignal): Promise<void> {
    let servedAt = performance.now();
    while (this.run.state !== 'finished') {
      const before = this.run;
      const wait = Math.max(1, Math.min(POLL_SECONDS, waitSeconds));
      this.run = await despiteOutage(() => {
        const signal = AbortSignal.any([stop, AbortSignal.timeout(wait * 1000 + OVERDUE_MS)]);
        return this.farm.run(before.id, { after: before.revision, wait, signal });
      }, stop);
      this.progress.show(this.run);
      const waiting = waitingAttempt(this.run);
      if (!waiting || waiting.id !== waitingAttempt(before)?.id) servedAt = performance.now();
      else if (performance.now() - servedAt > Math.max(1, waitSeconds) * 1000) return;
    }
  }

  private async cancel(): Promise<void> {
    warn('Cancelling the run…');
    const deadline = AbortSignal.timeout(CANCELLING_MS);
    try {
      await despiteOutage(() => this.farm.cancelRun(this.run.id, deadline), deadline);
      await this.follow(Infinity, deadline);
    } catch (error) {
      throw deadline.aborted ? new UserError(`The farm did not confirm that run ${this.run.id} has stopped.`) : error;
    }
  }
}
