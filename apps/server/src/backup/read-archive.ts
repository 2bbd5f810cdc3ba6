import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { LIMITS } from '#contract';
import { StartupError } from '#lifecycle';
import type { ObjectKey } from '../infrastructure/objects/object-store.js';
import { Checksum } from './checksum.js';
import {
  CHECKSUM,
  damaged,
  type Entry,
  FORMAT,
  formatSchema,
  isSafeKey,
  LARGEST_JSON_BYTES,
  MANIFEST,
  type Manifest,
  manifestSchema,
  rowsSchema,
} from './format.js';
import { unpack } from './tar-stream.js';

export interface Summary {
  manifest: Manifest;
  rows: number;
  objects: number;
}

export interface Taker {
  rows(table: string, json: string): Promise<void>;
  /** It must read all of the content. */
  object(key: ObjectKey, content: Entry['content']): Promise<void>;
}

const ONLY_CHECK: Taker = {
  rows: () => Promise.resolve(),
  async object(_key, content) {
    for await (const chunk of content) void chunk;
  },
};

/**
 * Reads an archive to its end. Only then is it known to be whole, so a taker must be able to undo what it did.
 * @throws StartupError for anything that a backup would not hold
 */
export async function readArchive(source: AsyncIterable<Buffer>, taker = ONLY_CHECK): Promise<Summary> {
  const checksum = new Checksum();
  let summary: Summary | undefined;
  let isWhole = false;
  for await (const entry of unpack(source)) {
    if (isWhole) throw damaged('it goes on after its checksum');
    if (!summary) {
      summary = { manifest: await readManifest(checksum.through(entry)), rows: 0, objects: 0 };
    } else if (entry.path === CHECKSUM) {
      isWhole = parse(await textOf(entry), z.object({ sha256: z.string() }), CHECKSUM).sha256 === checksum.digest();
      if (!isWhole) throw damaged('its checksum does not match');
    } else {
      await take(checksum.through(entry), summary, taker);
    }
  }
  if (!summary || !isWhole) throw damaged('it is cut short');
  return summary;
}

async function readManifest(entry: Entry): Promise<Manifest> {
  if (entry.path !== MANIFEST) throw damaged(`it does not begin with ${MANIFEST}`);
  const text = await textOf(entry);
  const { tapyardBackup: format } = parse(text, formatSchema, MANIFEST);
  if (format > FORMAT) {
    throw new StartupError(`The archive has format ${format}, which a newer Tapyard wrote: use that one to read it.`);
  }
  return parse(text, manifestSchema, MANIFEST);
}

async function take(entry: Entry, summary: Summary, taker: Taker): Promise<void> {
  const key = /^objects\/(.+)$/.exec(entry.path)?.[1];
  if (key && isSafeKey(key) && entry.bytes <= LIMITS.uploadBytes) {
    await taker.object(key as ObjectKey, entry.content);
    summary.objects += 1;
    return;
  }
  const name = /^tables\/(\w+)\/\d+\.json$/.exec(entry.path)?.[1];
  const table = summary.manifest.tables.find((candidate) => candidate.name === name);
  if (!table) throw damaged(`it holds ${JSON.stringify(entry.path.slice(0, 200))}`);
  const text = await textOf(entry);
  const rows = parse(text, rowsSchema, entry.path);
  if (rows.some((row) => row.length !== table.columns.length)) throw damaged(`${entry.path} has other columns`);
  await taker.rows(table.name, text);
  summary.rows += rows.length;
}

async function textOf({ path, bytes, content }: Entry): Promise<string> {
  if (bytes > LARGEST_JSON_BYTES) throw damaged(`${path} is too large`);
  return (await buffer(content as AsyncIterable<Buffer>)).toString();
}

function parse<Value>(text: string, schema: z.ZodType<Value>, path: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw damaged(`${path} cannot be read`);
  }
}
