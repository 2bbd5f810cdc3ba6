import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { replaceFile } from '#lifecycle';
import type { z } from 'zod';
import { SetupError } from './setup-error.js';

/** What every step of setup is given. */
export interface SetupContext {
  /** The host's own folder. */
  dataDir: string;
  env: NodeJS.ProcessEnv;
  say(this: void, line: string): void;
}

/** Undefined when there is no such file. */
export async function readKept<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new SetupError(`${path} cannot be read. Restore it, or move it away and run \`tapyard setup\`.`);
  }
}

/** Written whole or not at all, flushed, and for its owner alone. */
export async function writePrivate(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, content);
}

export function keep(path: string, value: object): Promise<void> {
  return writePrivate(path, `${JSON.stringify(value, null, 2)}\n`);
}
