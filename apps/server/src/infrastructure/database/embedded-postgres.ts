import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { StartupError, type Teardown } from '#lifecycle';
import type { WorkerRequest } from './pglite-worker.js';

interface Waiter {
  resolve(answer: Buffer): void;
  reject(error: Error): void;
}

/** PGlite in a worker thread. It has one session, which connections take turns on. */
export class EmbeddedPostgres {
  readonly opened: Promise<unknown>;
  private readonly worker: Worker;
  private readonly waiters: Waiter[] = [];
  private failure?: Error;
  private lastTurn: Promise<void> = Promise.resolve();

  constructor(dataDir: string, teardown: Teardown) {
    // By default V8 optimises much WebAssembly that runs only while booting, and takes a core from the start for it.
    setFlagsFromString('--wasm-tiering-budget=100000000');
    this.worker = new Worker(new URL('pglite-worker.js', import.meta.url), { workerData: dataDir });
    this.worker.on('message', (bytes: Uint8Array) => {
      this.waiters.shift()?.resolve(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    });
    this.worker.on('error', (error) => (this.failure = error));
    this.worker.on('exit', () => {
      this.failure ??= new Error('The embedded database has stopped.');
      for (const waiter of this.waiters.splice(0)) waiter.reject(this.failure);
    });

    let isOpen = false;
    this.opened = this.nextAnswer().then(
      () => (isOpen = true),
      (cause: unknown) => {
        const remedy = 'check the free space and the rights there, or restore the folder from a backup';
        throw new StartupError(`The database in ${dataDir} does not open: ${remedy}.`, { cause });
      },
    );
    // It is awaited only once Nest has loaded.
    this.opened.catch(() => {});
    teardown.add(() => this.worker.terminate());
    teardown.add(() => isOpen && this.execute('close'));
  }

  /** Resolves when the session is the caller's, with the function that gives it back. */
  takeTurn(): Promise<() => void> {
    return new Promise((granted) => {
      this.lastTurn = this.lastTurn.then(() => new Promise((giveBack) => granted(giveBack)));
    });
  }

  execute(request: WorkerRequest): Promise<Buffer> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage(request);
    return this.nextAnswer();
  }

  private nextAnswer(): Promise<Buffer> {
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }
}
