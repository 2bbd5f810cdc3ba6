import type { FarmClient } from '#client';
import type { RunNews, RunVerdict } from '#contract';
import { despiteOutage } from '../farm/outage.js';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import type { Progress } from './progress.js';

const POLL_SECONDS = 5;
/** An answer this much later than it was due counts as an outage. */
const OVERDUE_MS = 20_000;
const CANCELLING_MS = 10_000;
const REPORTS_MS = 120_000;

/** Follows a run by its news, through outages. */
export class RunFollower {
  private news?: RunNews;

  constructor(
    private readonly farm: FarmClient,
    private readonly id: string,
    private readonly progress: Progress,
  ) {}

  /** Answers the verdict, or nothing once the run has waited `waitSeconds` for a phone. */
  async follow(waitSeconds: number, stop: AbortSignal): Promise<RunVerdict | undefined> {
    let servedAt = performance.now();
    for (;;) {
      const { verdict, hasMore, waiting, attempts } = await this.poll(
        Math.max(1, Math.min(POLL_SECONDS, waitSeconds)),
        stop,
      );
      if (verdict && !hasMore) return verdict;
      if (!waiting || attempts.length > 0) servedAt = performance.now();
      else if (performance.now() - servedAt > Math.max(1, waitSeconds) * 1000) return undefined;
    }
  }

  /** As `follow`, for a run that is this command's own: it is cancelled on `stop`, or when no phone comes. */
  async finish(waitSeconds: number, stop: AbortSignal): Promise<RunVerdict> {
    try {
      const verdict = await this.follow(waitSeconds, stop);
      if (verdict) return verdict;
      warn(`No phone came within ${waitSeconds} s; --wait sets how long to wait.`);
    } catch (error) {
      if (!stop.aborted) throw error;
    }
    return this.cancel();
  }

  /** Waits until the farm has stored the reports, which it cannot while its object store is away. */
  async reported(stop: AbortSignal): Promise<void> {
    const givingUp = new AbortController();
    const deadline = givingUp.signal;
    const timer = setTimeout(() => givingUp.abort(), REPORTS_MS);
    // Only a Ctrl-C from now on: a run that one cancelled still gets its reports.
    stop.addEventListener('abort', () => givingUp.abort());
    const notice = setTimeout(warn, POLL_SECONDS * 1000, 'Waiting for the farm to store the reports…');
    try {
      while (this.news?.state !== 'finished') await this.poll(POLL_SECONDS, deadline);
    } catch (error) {
      if (!deadline.aborted) throw error;
      const problem = `The farm has not stored the reports of ${this.id}.`;
      throw new UserError(`${problem} Its /readyz names the service that is away.`, 'unavailable');
    } finally {
      clearTimeout(timer);
      clearTimeout(notice);
    }
  }

  private async poll(wait: number, stop: AbortSignal): Promise<RunNews> {
    const query = { cursor: this.news?.cursor, steps: this.progress.showsSteps, wait };
    this.news = await despiteOutage(() => {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(wait * 1000 + OVERDUE_MS)]);
      return this.farm.runs.news(this.id, { ...query, signal });
    }, stop);
    this.progress.show(this.news);
    return this.news;
  }

  private async cancel(): Promise<RunVerdict> {
    warn('Cancelling the run…');
    const deadline = AbortSignal.timeout(CANCELLING_MS);
    try {
      await despiteOutage(() => this.farm.runs.cancel(this.id, deadline), deadline);
      return (await this.follow(Infinity, deadline)) ?? 'cancelled';
    } catch (error) {
      throw deadline.aborted ? new UserError(`The farm did not confirm that run ${this.id} has stopped.`) : error;
    }
  }
}
