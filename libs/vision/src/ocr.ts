import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Size } from '#contract';
import type { OcrAnswer, OcrRequest } from './ocr-process.js';
import type { Phrase } from './phrases.js';

const IDLE_MS = 30_000;

/** Always the compiled file, since Node cannot run the source that jest loads this module from. */
const PROGRAM = import.meta.url.replace(/(dist\/)?(libs\/vision\/src)\/ocr\.[jt]s$/, 'dist/$2/ocr-process.js');

interface Reader {
  child: ChildProcess;
  ended: AbortSignal;
}

/** Reads the text in screenshots, offline. The model lives in a child process, which gives its memory back when idle. */
export class Ocr {
  private reader?: Reader;
  private idleTimer?: NodeJS.Timeout;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly closing = new AbortController();

  /** Frames are in points. Calls take turns. */
  read(screenshot: Buffer, screen: Size, signal?: AbortSignal): Promise<Phrase[]> {
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    const turn = this.lastTurn.then(() => this.ask({ screenshot, screen }, stop));
    this.lastTurn = turn.catch(() => undefined);
    // A caller who gives up does not wait for those ahead of it.
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(stop.reason as Error);
      if (stop.aborted) giveUp();
      stop.addEventListener('abort', giveUp);
      void turn.then(resolve, reject).finally(() => stop.removeEventListener('abort', giveUp));
    });
  }

  close(): void {
    this.closing.abort(new Error('The text reader is closed.'));
    this.endReader();
  }

  private async ask(request: OcrRequest, stop: AbortSignal): Promise<Phrase[]> {
    stop.throwIfAborted();
    clearTimeout(this.idleTimer);
    if (!this.reader || this.reader.ended.aborted) this.reader = startReader();
    const { child, ended } = this.reader;
    child.channel?.ref();
    child.send(request);
    let answer: OcrAnswer;
    try {
      [answer] = (await once(child, 'message', { signal: AbortSignal.any([stop, ended]) })) as [OcrAnswer];
    } catch (cause) {
      // Tesseract cannot be interrupted, and its late answer would be taken for the next one.
      this.endReader();
      throw new Error('The text reader stopped before it answered.', { cause });
    }
    child.channel?.unref();
    this.idleTimer = setTimeout(() => this.endReader(), IDLE_MS).unref();
    if ('error' in answer) throw new Error(`The picture could not be read: ${answer.error}`);
    return answer.phrases;
  }

  private endReader(): void {
    clearTimeout(this.idleTimer);
    this.reader?.child.kill();
    this.reader = undefined;
  }
}

function startReader(): Reader {
  const child = fork(fileURLToPath(PROGRAM), {
    serialization: 'advanced',
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const ending = new AbortController();
  child.on('disconnect', () => ending.abort());
  child.on('error', () => ending.abort());
  child.unref();
  return { child, ended: ending.signal };
}
