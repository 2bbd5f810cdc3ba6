import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Pool } from '../infrastructure/database/pool.js';
import type { ObjectStore } from '../infrastructure/objects/object-store.js';
import { Checksum } from './checksum.js';
import { CHECKSUM, jsonEntry } from './format.js';
import { whileHolding } from './hold.js';
import { snapshotEntries } from './snapshot.js';
import { END_OF_ARCHIVE, packEntry } from './tar-stream.js';

export interface Stores {
  pool: Pool;
  objects: ObjectStore;
  dataDir: string;
}

export type ArchiveSink<Result> = (archive: AsyncIterable<Buffer>) => Promise<Result>;

/**
 * Hands `sink` a backup. The rows go to disk first: the embedded database serves nobody else during a transaction, so
 * that must not last as long as a slow download.
 */
export async function writeArchive<Result>(
  { pool, objects, dataDir }: Stores,
  sink: ArchiveSink<Result>,
): Promise<Result> {
  // The folder that each start of the server clears.
  const folder = join(dataDir, 'incoming');
  const spool = join(folder, randomUUID());
  const checksum = new Checksum();

  async function* archive(): AsyncGenerator<Buffer> {
    yield* createReadStream(spool) as AsyncIterable<Buffer>;
    for await (const key of objects.list('projects/')) {
      // No row names an object that went meanwhile, such as the picture of one answer.
      const object = await objects.open(key);
      if (!object) continue;
      try {
        yield* packEntry(checksum.through({ path: `objects/${key}`, ...object }));
      } finally {
        object.content.destroy();
      }
    }
    yield* packEntry(jsonEntry(CHECKSUM, JSON.stringify({ sha256: checksum.digest() })));
    yield END_OF_ARCHIVE;
  }

  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    return await whileHolding(pool, async () => {
      await pool.withConnection((client) =>
        pipeline(
          async function* () {
            for await (const entry of snapshotEntries(client)) yield* packEntry(checksum.through(entry));
          },
          createWriteStream(spool, { mode: 0o600 }),
        ),
      );
      return sink(archive());
    });
  } finally {
    await rm(spool, { force: true });
  }
}
