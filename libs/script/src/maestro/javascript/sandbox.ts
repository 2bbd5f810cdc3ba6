import { once } from 'node:events';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { z } from 'zod';
import { LIMITS, type Platform, ToolError } from '#contract';
import { respondTo } from './http.js';

/** A worker runs compiled code, also when this module was loaded from source. */
const PROGRAM = import.meta.url.replace(/(dist\/)?(libs\/script\/src\/.*)\/sandbox\.[jt]s$/, 'dist/$2/worker.js');
const MOST_REQUESTS = 200;

export interface WorkerSetup {
  platform: Platform;
  memoryBytes: number;
  longestResult: number;
  /** The worker sleeps on `bell` until the response to its request is in `responses`. */
  responses: MessagePort;
  bell: Int32Array;
}
export type FromWorker = { request: string } | { answer: string };

export interface Evaluation {
  source: string;
  variables: [string, string][];
  copiedText?: string;
}

const answerSchema = z.object({
  value: z.string().optional(),
  error: z.string().optional(),
  logs: z.array(z.string()),
});

/** A flow's JavaScript. It has no files, no timers and no network but `http`. `output` lasts between evaluations. */
export class Sandbox {
  private readonly channel = new MessageChannel();
  private readonly bell = new Int32Array(new SharedArrayBuffer(4));
  private worker?: Worker;

  constructor(
    private readonly world: { platform: Platform; httpOrigins: readonly string[]; signal: AbortSignal },
    private readonly seconds: number = LIMITS.javaScriptSeconds,
  ) {}

  /** @throws ToolError `expect_failed` for what the code threw, and `bad_params` when it passed a limit */
  async evaluate(evaluation: Evaluation): Promise<{ value: string; logs: string[] }> {
    const worker = this.worker ?? (await this.start());
    worker.postMessage(evaluation);
    let leftMs = this.seconds * 1000;
    for (let requests = 0; requests <= MOST_REQUESTS; requests++) {
      const startedAt = performance.now();
      const message = await this.next(worker, leftMs);
      leftMs -= performance.now() - startedAt;
      if ('answer' in message) return this.outcomeOf(message.answer);
      this.channel.port1.postMessage(await respondTo(message.request, this.world.httpOrigins, this.world.signal));
      Atomics.store(this.bell, 0, 1);
      Atomics.notify(this.bell, 0);
    }
    throw this.stopped(`made over ${MOST_REQUESTS} requests`);
  }

  close(): void {
    void this.worker?.terminate();
    this.channel.port1.close();
  }

  private async start(): Promise<Worker> {
    const workerData: WorkerSetup = {
      platform: this.world.platform,
      memoryBytes: LIMITS.javaScriptBytes,
      longestResult: LIMITS.typedCharacters + 1,
      responses: this.channel.port2,
      bell: this.bell,
    };
    this.worker = new Worker(new URL(PROGRAM), { workerData, transferList: [workerData.responses], execArgv: [] });
    // A failure reaches whoever waits for the worker. One that comes later must not end the host.
    this.worker.on('error', () => undefined);
    await once(this.worker, 'message');
    return this.worker;
  }

  private async next(worker: Worker, ms: number): Promise<FromWorker> {
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), Math.max(0, ms));
    try {
      const signal = AbortSignal.any([this.world.signal, overdue.signal]);
      return ((await once(worker, 'message', { signal })) as [FromWorker])[0];
    } catch {
      this.world.signal.throwIfAborted();
      throw this.stopped(overdue.signal.aborted ? `ran for over ${this.seconds} s` : 'ran out of memory or stack');
    } finally {
      clearTimeout(timer);
    }
  }

  private outcomeOf(answer: string): { value: string; logs: string[] } {
    const { value = '', error, logs } = answerSchema.parse(JSON.parse(answer));
    if (error === undefined) return { value, logs };
    if (/^(InternalError: out of memory|null)$/.test(error)) {
      throw this.stopped(`took over ${LIMITS.javaScriptBytes / 2 ** 20} MB of memory`);
    }
    throw new ToolError('expect_failed', `The JavaScript threw ${JSON.stringify(error)}.`);
  }

  /** A flow's closing commands may still need JavaScript, so the one who catches this makes a new sandbox. */
  private stopped(why: string): ToolError {
    this.close();
    return new ToolError('bad_params', `The JavaScript ${why}, and was stopped.`);
  }
}
