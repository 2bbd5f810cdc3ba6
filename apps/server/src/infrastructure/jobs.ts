import { createPostgresBackend, Queue, type QueueOptions, Worker } from 'bullmq';
import type { PoolConfig } from 'pg';
import type { Log } from './log.js';
import type { Meters } from './meters.js';
import type { Settings } from './settings.js';
import { within } from './timing.js';

/** A job only names a row. Any job may be lost or run twice: `sweep` finds again whatever is left to do. */
interface JobData {
  sweep: Record<string, never>;
  match: Record<string, never>;
  'advance-run': { runId: string };
  'report-run': { runId: string };
}
type JobName = keyof JobData;
type Handler = (data: never) => Promise<void>;

const JOB_NAMES: JobName[] = ['sweep', 'match', 'advance-run', 'report-run'];
const QUEUE_NAME = 'farm';
const CLOSE_TIMEOUT_MS = 2000;
const ADD_TIMEOUT_MS = 2000;
const REDIAL_MS = 1000;

/** BullMQ, on Redis if there is one and else on the database. */
export class Jobs {
  private readonly handlers = new Map<string, Handler[]>();
  private readonly queue: Queue;
  private readonly worker: Worker;
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly settings: Settings,
    postgres: PoolConfig,
    farmId: string,
    private readonly log: Log,
    private readonly meters: Meters,
  ) {
    const url = settings.redisUrl?.href;
    // BullMQ's types tie a queue to one backend, and here the backend is chosen at start.
    const backend = (url ? undefined : createPostgresBackend) as never;
    // Closed while Redis is away, BullMQ would go on dialling it, and keep the process alive.
    const retryStrategy = (): number | null => (this.isClosed ? null : REDIAL_MS);
    const connection = (redisOptions: object): QueueOptions['connection'] =>
      url ? { url, retryStrategy, ...redisOptions } : { ...postgres, migrate: true };

    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.queue = new Queue(
      QUEUE_NAME,
      { connection: connection({ enableOfflineQueue: false }), prefix: farmId, defaultJobOptions },
      backend,
    );
    this.worker = new Worker(
      QUEUE_NAME,
      (job) => this.run(job.name, job.data as never),
      { connection: connection({ maxRetriesPerRequest: null }), prefix: farmId, concurrency: 16, autorun: false },
      backend,
    );
    this.queue.on('error', (error) => log.failure('reaching the queue', error));
    this.worker.on('error', (error) => log.failure('taking a job', error));
  }

  handle<Name extends JobName>(name: Name, handler: (data: JobData[Name]) => Promise<void>): void {
    this.handlers.set(name, [...(this.handlers.get(name) ?? []), handler]);
  }

  /** Nobody waits for this: the row is the truth, and is already stored. A job that the queue does not take is done here. */
  add<Name extends JobName>(name: Name, data: JobData[Name]): void {
    const doHere = async (): Promise<void> => {
      if (!this.isClosed) await this.run(name, data as never);
    };
    this.log.background(`queueing ${name}`, within(ADD_TIMEOUT_MS, this.queue.add(name, data)).catch(doHere));
  }

  /** The timer lives here and not in the queue, where it would be lost along with the jobs. */
  async start(): Promise<void> {
    const unhandled = JOB_NAMES.find((name) => !this.handlers.has(name));
    if (unhandled) throw new Error(`The job ${unhandled} has no handler.`);
    await Promise.all([this.queue.waitUntilReady(), this.worker.waitUntilReady()]);
    this.worker.run().catch((error) => this.log.failure('running jobs', error));
    this.add('sweep', {});
    this.timer = setInterval(() => this.add('sweep', {}), this.settings.clocks.tickMs);
  }

  /** Rejects while the queue cannot be used. */
  countWaiting(): Promise<number> {
    return this.queue.getWaitingCount();
  }

  /** Lets the work in hand end, while the database is still there. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    const finishing = Promise.all([this.worker.pause(), this.log.drained()]);
    await within(CLOSE_TIMEOUT_MS, finishing).finally(() => this.log.mute());
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await within(CLOSE_TIMEOUT_MS, Promise.all([this.worker.close(true), this.queue.close()]));
  }

  private async run(name: string, data: never): Promise<void> {
    for (const handler of this.handlers.get(name) ?? []) {
      const work = this.meters.timeJob(name, () => handler(data));
      await work.catch((error) => this.log.failure(`running ${name}`, error, data));
    }
  }
}
