import { randomBytes } from 'node:crypto';
import { createReadStream, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { systemReason, UserError } from './failure.js';

/** Reads one byte past `limit` at most, so that the reader can refuse a file that is too large. */
export async function readUserFile(file: string, limit: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(file, { end: limit }));
  } catch (error) {
    throw new UserError(`The file cannot be read: ${systemReason(error)}.`);
  }
}

/** Answers the new file's path. Names sort by time. Without a folder, it makes a temporary one. */
export function savePicture(given: string | undefined, picture: { mimeType: string; data: string }): string {
  const folder = given ?? mkdtempSync(join(tmpdir(), 'tapyard-'));
  mkdirSync(folder, { recursive: true });
  const time = new Date().toISOString().replace(/[:.]/g, '-');
  const extension = picture.mimeType === 'image/png' ? 'png' : 'jpg';
  const file = resolve(folder, `${time}-${randomBytes(2).toString('hex')}.${extension}`);
  writeFileSync(file, picture.data, 'base64');
  return file;
}
