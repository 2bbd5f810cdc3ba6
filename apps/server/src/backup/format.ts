// A backup is a tar archive: manifest.json, tables/NAME/N.json, objects/KEY, and last of all checksum.json.
import { z } from 'zod';
import { StartupError } from '#lifecycle';

export const FORMAT = 1;
export const MANIFEST = 'manifest.json';
export const CHECKSUM = 'checksum.json';
/** The most that one JSON file of an archive may hold, since it is read into memory. */
export const LARGEST_JSON_BYTES = 128 * 1024 * 1024;

const nameSchema = z.string().regex(/^\w{1,100}$/);

export const formatSchema = z.object({ tapyardBackup: z.int().min(1) });
export const manifestSchema = formatSchema.extend({
  version: z.string().max(100),
  createdAt: z.iso.datetime(),
  migrations: z.array(nameSchema).min(1),
  tables: z.array(z.object({ name: nameSchema, columns: z.array(nameSchema).min(1) })),
  sequences: z.array(z.object({ name: nameSchema, value: z.string().regex(/^\d{1,19}$/) })),
  /** Names the key that sealed the farm's secrets, and gives nothing of it away. */
  vaultKeyId: nameSchema.nullable(),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Each value is in PostgreSQL's own text form, which every type has and reads back exactly. */
export const rowsSchema = z.array(z.array(z.string().nullable()));

export interface Entry {
  path: string;
  bytes: number;
  content: AsyncIterable<Buffer> | Iterable<Buffer>;
}

export function jsonEntry(path: string, json: string): Entry {
  const content = Buffer.from(json);
  return { path, bytes: content.length, content: [content] };
}

/** No part of it can lead out of a folder, on any system. */
export function isSafeKey(key: string): boolean {
  const [root, ...parts] = key.split('/');
  const isPlain = (part: string): boolean => /^[^\\:\p{Cc}]{1,255}$/u.test(part) && !/^[. ]+$/.test(part);
  return root === 'projects' && parts.length > 0 && key.length <= 1024 && parts.every(isPlain);
}

export function damaged(why: string): StartupError {
  return new StartupError(`The archive is damaged, or is no Tapyard backup: ${why}. Use another copy of it.`);
}
