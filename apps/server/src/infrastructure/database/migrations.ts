import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { ClientBase } from 'pg';
import { StartupError } from '#lifecycle';
import { PACKAGE_ROOT, VERSION } from '../version.js';

const MIGRATIONS = new URL('prisma/migrations/', PACKAGE_ROOT);

/** Prisma's own ledger, so that `prisma migrate status` agrees. */
const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY,
  checksum varchar(64) NOT NULL,
  finished_at timestamptz,
  migration_name varchar(255) NOT NULL,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
)`;

/** Those that this version has, oldest first. */
export function knownMigrations(): string[] {
  const folders = readdirSync(MIGRATIONS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map((entry) => entry.name).sort();
}

export async function hasLedger(client: ClientBase): Promise<boolean> {
  const { rowCount } = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  return rowCount === 1;
}

export async function appliedMigrations(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1',
  );
  return rows.map(({ name }) => name);
}

/** Applies those of `wanted` that are missing. The caller holds a transaction and the lock. */
export async function migrate(client: ClientBase, wanted = knownMigrations()): Promise<void> {
  await client.query(CREATE_LEDGER);
  const applied = await appliedMigrations(client);
  const unknown = applied.find((name) => !wanted.includes(name));
  if (unknown) {
    throw new StartupError(
      `The database is newer than this Tapyard (${VERSION}), which lacks its migration ${unknown}: ` +
        'run the newer Tapyard, or restore a backup from before the upgrade.',
    );
  }

  for (const name of wanted.filter((candidate) => !applied.includes(candidate))) {
    const sql = readFileSync(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
  }
}
