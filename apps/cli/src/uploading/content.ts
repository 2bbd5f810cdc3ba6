import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import type { Content } from '#client';
import { LIMITS } from '#contract';
import { UserError } from '../terminal/failure.js';

export function describeSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** Checks one of the user's files. It is opened only when it is sent. */
export async function contentOf(file: string): Promise<Content> {
  const stats = await stat(file);
  await access(file, constants.R_OK);
  if (!stats.isFile()) throw new UserError(`${file} is not a file. Zip a simulator's .app folder first.`);
  if (stats.size === 0) throw new UserError(`${file} is empty.`);
  if (stats.size > LIMITS.uploadBytes) {
    throw new UserError(`${file} is over the limit of ${LIMITS.uploadBytes / 2 ** 30} GiB.`);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* createReadStream(file) as AsyncIterable<Buffer>;
    // The farm would wait for the rest of a file that shrank.
    if ((await stat(file)).size !== stats.size) throw new Error(`${file} changed while it was being sent`);
  }
  return { bytes: stats.size, chunks: chunks() };
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
