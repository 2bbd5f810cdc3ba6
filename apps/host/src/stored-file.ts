import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { replaceFile, StartupError } from '#lifecycle';

/** Nothing for text that is not JSON of that shape. */
export function parseStored<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A private JSON file in the host's data folder. */
export class StoredFile<Value> {
  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<Value>,
    /** What to do if it is damaged. */
    private readonly remedy: string,
  ) {}

  read(): Value | undefined {
    if (!existsSync(this.path)) return undefined;
    const value = parseStored(readFileSync(this.path, 'utf8'), this.schema);
    if (value === undefined) throw new StartupError(`${this.path} is damaged. ${this.remedy}`);
    return value;
  }

  /** Writes to one file happen in the order of the calls. */
  write(value: Value): Promise<void> {
    return replaceFile(this.path, JSON.stringify(value));
  }
}

export function deviceFile(dataDir: string, kind: 'undo' | 'lease' | 'faults', serial: string): string {
  return join(dataDir, `${kind}-${createHash('sha256').update(serial).digest('hex').slice(0, 16)}.json`);
}
