import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from './ids.js';

/** The id of this server copy, which its data folder keeps. */
export async function readCopyId(dataDir: string): Promise<string> {
  const file = join(dataDir, 'copy-id');
  const kept = await readFile(file, 'utf8').catch(() => '');
  if (/^copy-\w+$/.test(kept)) return kept;
  const copyId = newId('copy');
  await writeFile(file, copyId);
  return copyId;
}
