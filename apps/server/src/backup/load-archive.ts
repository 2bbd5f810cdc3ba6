import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ClientBase } from 'pg';
import { codeOf, StartupError } from '#lifecycle';
import { hasLedger, migrate } from '../infrastructure/database/migrations.js';
import { ADVISORY_LOCKS } from '../infrastructure/database/pool.js';
import { newId } from '../infrastructure/ids.js';
import type { ObjectStore } from '../infrastructure/objects/object-store.js';
import { isStillSweeping } from '../infrastructure/other-copies.js';
import { readDrops, readTables } from './catalogue.js';
import { damaged, type Manifest } from './format.js';
import { readArchive } from './read-archive.js';
import { TableLoader } from './table-loader.js';
import type { Stores } from './write-archive.js';

/** The rows that a server makes by starting. As JSON, since an older schema may lack a column. */
const MADE_BY_A_START: Record<string, string> = {
  Farm: 'true',
  Project: `data ->> 'id' = 'default'`,
  User: `data ->> 'id' = 'local-admin' AND data ->> 'passwordHash' IS NULL`,
  Token: `data ->> 'copyId' IS NOT NULL`,
  Link: 'true',
};

export function notEmpty(what: string, remedy: string): StartupError {
  return new StartupError(`${what} is not empty, and a restore replaces nothing: ${remedy}.`);
}

/** Fills empty stores from an archive that was checked. If that fails, it leaves them empty. */
export function loadArchive(stores: Stores, manifest: Manifest, open: () => AsyncIterable<Buffer>): Promise<void> {
  return stores.pool.withConnection(async (client) => {
    // A server that starts meanwhile waits here.
    await client.query(`SELECT pg_advisory_lock(${ADVISORY_LOCKS.migrations})`);
    await refuseUnlessEmpty(client, stores.objects);
    try {
      await dropEverything(client);
      // The schema is committed first, because PostgreSQL cannot use an enum's value in the transaction that added it.
      await client.query('BEGIN');
      await migrate(client, manifest.migrations.toSorted());
      await client.query('COMMIT; BEGIN');
      await fill(client, stores, manifest, open());
      await client.query('COMMIT');
    } catch (error) {
      // If the database has gone, it has rolled back by itself, and the next restore takes the bare tables for empty.
      await client
        .query('ROLLBACK')
        .then(() => dropEverything(client))
        .catch(() => {});
      await stores.objects.removeFolder('projects/');
      throw isRefusedData(error) ? damaged(`the database refuses its rows (${codeOf(error)})`) : error;
    }
  });
}

/** Classes 22 and 23 are bad values and broken constraints (postgresql.org/docs/current/errcodes-appendix.html). */
function isRefusedData(error: unknown): boolean {
  return /^2[23]\w{3}$/.test(codeOf(error));
}

async function fill(
  client: ClientBase,
  stores: Stores,
  manifest: Manifest,
  source: AsyncIterable<Buffer>,
): Promise<void> {
  const tables = await TableLoader.begin(client, manifest);
  const file = join(stores.dataDir, 'object');
  await readArchive(source, {
    rows: (table, json) => tables.insert(table, json),
    async object(key, content) {
      await pipeline(content, createWriteStream(file, { mode: 0o600, flush: true }));
      await stores.objects.putFile(key, file);
    },
  });
  await tables.finish();
  await migrate(client).catch((error: unknown) => {
    if (!isRefusedData(error)) throw error;
    throw new StartupError(
      `This Tapyard cannot migrate the archive's rows (${codeOf(error)}): restore it with the one that made it, ${manifest.version}.`,
    );
  });
  // Under its old id it would share jobs and messages with the farm that it came from, if that uses the same Redis.
  const { rowCount } = await client.query('UPDATE "Farm" SET id = $1, "sweptBy" = NULL', [newId('tapyard')]);
  if (rowCount !== 1) throw damaged('it holds no farm');
  await client.query('UPDATE "Host" SET "copyId" = NULL, "linkId" = NULL');
}

async function refuseUnlessEmpty(client: ClientBase, objects: ObjectStore): Promise<void> {
  if ((await readDrops(client)).length > 0) {
    if (!(await isUnusedFarm(client))) throw notEmpty('The database in DATABASE_URL', 'create a new one');
    if (await isServed(client)) {
      throw new StartupError('A server is running on the database in DATABASE_URL: stop it for the restore.');
    }
  }
  for await (const key of objects.list('projects/')) {
    throw notEmpty(`The bucket in S3_URL, which holds ${key},`, 'empty it, or name a new one');
  }
}

/** One that was only started, as by `docker compose up`, or the bare tables of a restore that was killed. */
async function isUnusedFarm(client: ClientBase): Promise<boolean> {
  const names = (await readTables(client)).map(({ name }) => name);
  if (!names.includes('Farm') || !(await hasLedger(client))) return false;
  for (const name of names) {
    const rows = `SELECT to_jsonb(t) AS data FROM ${client.escapeIdentifier(name)} t`;
    const used = await client.query(`SELECT FROM (${rows}) r WHERE NOT (${MADE_BY_A_START[name] ?? false}) LIMIT 1`);
    if (used.rowCount) return false;
  }
  return true;
}

function isServed(client: ClientBase): Promise<boolean> {
  return isStillSweeping(async () => {
    const { rows } = await client.query<{ at: Date }>(`SELECT "sweptAt" AT TIME ZONE 'UTC' AS at FROM "Farm"`);
    return rows[0]?.at ?? new Date(0);
  });
}

async function dropEverything(client: ClientBase): Promise<void> {
  const drops = await readDrops(client);
  if (drops.length > 0) await client.query(drops.join(';'));
}
