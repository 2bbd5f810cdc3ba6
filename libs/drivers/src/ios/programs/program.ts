import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { endWithThisProcess } from './reaper.js';

const STOP_MS = 3000;
const KEPT_LOG_LINES = 100;

export interface Invocation {
  /** A path that ends in `.js`, `.cjs` or `.mjs` is run with Node. */
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
}

export function findOnPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

/** A running outside program, which does not outlive this process. */
export class Program {
  /** The last lines of its standard error, or why it could not be started. */
  readonly log: string[] = [];
  /** Its exit code; null when it was killed or never ran. */
  readonly ended: Promise<number | null>;
  hasEnded = false;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor({ file, args, env, cwd, input }: Invocation) {
    const isScript = /\.[cm]?js$/.test(file);
    this.child = spawn(isScript ? process.execPath : file, isScript ? [file, ...args] : args, {
      env,
      cwd,
      windowsHide: true,
    });
    endWithThisProcess(this.child);
    // A program may end without reading its input.
    this.child.stdin.on('error', () => undefined).end(input);
    createInterface({ input: this.child.stderr }).on('line', (line) => {
      if (this.log.push(line) > KEPT_LOG_LINES) this.log.shift();
    });
    this.ended = new Promise<number | null>((resolve) => {
      this.child.once('close', resolve).on('error', (error) => {
        this.log.push(error.message);
        resolve(null);
      });
    }).finally(() => (this.hasEnded = true));
  }

  /** Waits for its end, and stops it at the time limit or when `signal` aborts. */
  async finish(
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<{ code: number | null; output: string; timedOut: boolean }> {
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      void this.stop();
    }, timeoutMs);
    const stop = (): void => void this.stop();
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    const [output, code] = await Promise.all([text(this.child.stdout).catch(() => ''), this.ended]);
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    return { code, output, timedOut };
  }

  /** A program that runs on needs this, or it blocks once the pipe is full. */
  follow(onLine?: (line: string) => void): this {
    if (onLine) createInterface({ input: this.child.stdout }).on('line', onLine);
    else this.child.stdout.resume();
    return this;
  }

  async stop(): Promise<void> {
    // go-ios undoes a network condition on SIGINT only, whatever its own message says (main.go, deviceState).
    this.child.kill('SIGINT');
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_MS);
    await this.ended;
    clearTimeout(timer);
  }
}
