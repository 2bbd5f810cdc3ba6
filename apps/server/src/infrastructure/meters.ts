import { Histogram, Registry } from 'prom-client';

const QUICK = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];
const SLOW = [0.1, 1, 5, 15, 60, 180, 600, 1800, 7200];

/** What this copy has done since it started. Each event is counted by one copy, so sums over the copies are right. */
export class Meters {
  readonly registry = new Registry();
  private readonly waits = this.histogram('session_wait', 'From the request for a session to its grant.', [], SLOW);
  private readonly calls = this.histogram('call', 'Tool calls, as their hosts timed them.', ['tool', 'outcome'], QUICK);
  private readonly attempts = this.histogram('attempt', 'Attempts that a host gave a verdict.', ['verdict'], SLOW);
  private readonly jobs = this.histogram('job', 'Background jobs.', ['name', 'outcome'], QUICK);
  private readonly requests = this.histogram('http_request', 'HTTP requests.', ['method', 'route', 'status'], QUICK);

  granted(waitedMs: number): void {
    this.waits.observe(secondsOf(waitedMs));
  }

  called(tool: string, outcome: string, ms: number): void {
    this.calls.observe({ tool, outcome }, secondsOf(ms));
  }

  judged(verdict: string, ms: number): void {
    this.attempts.observe({ verdict }, secondsOf(ms));
  }

  answered(labels: { method: string; route: string; status: number }, ms: number): void {
    this.requests.observe(labels, secondsOf(ms));
  }

  async timeJob(name: string, work: () => Promise<void>): Promise<void> {
    const stop = this.jobs.startTimer({ name });
    let outcome = 'failed';
    try {
      await work();
      outcome = 'ok';
    } finally {
      stop({ outcome });
    }
  }

  private histogram(name: string, help: string, labelNames: string[], buckets: number[]): Histogram {
    return new Histogram({ name: `tapyard_${name}_seconds`, help, labelNames, buckets, registers: [this.registry] });
  }
}

/** A duration that two computers' clocks made can be negative, and a histogram's sum must never fall. */
function secondsOf(ms: number): number {
  return Math.max(0, ms) / 1000;
}
