import type { FarmClient } from '#client';
import type { Run } from '#contract';
import { despiteOutage } from '../farm/outage.js';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import { type Progress, waitingAttempt } from './progress.js';

const POLL_SECONDS = 5;
/** An answer this much later than it was due counts as an outage. */
const OVERDUE_MS = 20_000;
const CANCELLING_MS = 10_000;
const REPORTS_MS = 60_000;

function hasVerdicts({ attempts }: Run): boolean {
  return attempts.every(({ state }) => state !== 'queued' && state !== 'running');
}

export class RunFollower {
  constructor(
    private readonly farm: FarmClient,
    private run: Run,
    private readonly progress: Progress,
  ) {}

  /** The run once every script has its verdict. It is cancelled on `stop`, or when it has had no phone for `waitSeconds`. */
  async finish(waitSeconds: number, stop: AbortSignal): Promise<Run> {
    try {
      await this.follow(waitSeconds, stop);
      if (hasVerdicts(this.run)) return this.run;
      warn(`No phone came within ${waitSeconds} s; --wait sets how long to wait.`);
    } catch (error) {
      if (!stop.aborted) throw error;
    }
    await this.cancel();
    return this.run;
  }

  /** The run once the farm has stored its reports, which it cannot while its object store is away. */
  async reported(stop: AbortSignal): Promise<Run> {
    const givingUp = new AbortController();
    const deadline = givingUp.signal;
    const timer = setTimeout(() => givingUp.abort(), REPORTS_MS);
    // Only a Ctrl-C from now on: a run that one cancelled still gets its reports.
    stop.addEventListener('abort', () => givingUp.abort());
    const notice = setTimeout(warn, POLL_SECONDS * 1000, 'Waiting for the farm to store the reports…');
    try {
      while (this.run.state !== 'finished') await this.poll(POLL_SECONDS, deadline);
      return this.run;
    } catch (error) {
      if (!deadline.aborted) throw error;
      const problem = `The farm has not stored the reports of ${this.run.id}.`;
      throw new UserError(`${problem} Its /readyz names the service that is away.`, 'unavailable');
    } finally {
      clearTimeout(timer);
      clearTimeout(notice);
    }
  }

  private async poll(wait: number, stop: AbortSignal): Promise<void> {
    const { id, revision } = this.run;
    this.run = await despiteOutage(() => {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(wait * 1000 + OVERDUE_MS)]);
      return this.farm.run(id, { after: revision, wait, signal });
    }, stop);
  }

  private async follow(waitSeconds: number, stop: AbortSignal): Promise<void> {
    let servedAt = performance.now();
    this.progress.show(this.run);
    while (!hasVerdicts(this.run)) {
      const before = this.run;
      await this.poll(Math.max(1, Math.min(POLL_SECONDS, waitSeconds)), stop);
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
