import { PrismaPg } from '@prisma/adapter-pg';
import { codeOf, StartupError, type Teardown } from '#lifecycle';
import { type Prisma, PrismaClient } from '../../generated/client.js';
import { newId } from '../ids.js';
import type { Log } from '../log.js';
import type { EmbeddedPostgres } from './embedded-postgres.js';
import { hasLedger, migrate } from './migrations.js';
import { ADVISORY_LOCKS, openPool, type Pool, TRANSACTION_TIMEOUT_MS, whenReachable } from './pool.js';

/** Inside a transaction use only this. On PGlite, the outer client would wait for that transaction to end. */
export type Transaction = Prisma.TransactionClient;

const UPKEEP_INTERVAL_MS = 5 * 60_000;

export class Database extends PrismaClient {
  withBoardLock<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(${ADVISORY_LOCKS.board})`;
      return work(tx);
    });
  }
}

/** PostgreSQL's text holds neither NUL nor half a surrogate pair. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, '\uFFFD');
}

export async function openDatabase(
  postgres: URL | EmbeddedPostgres,
  log: Log,
  teardown: Teardown,
): Promise<{ database: Database; pool: Pool; farmId: string }> {
  const pool = openPool(postgres, teardown).on('error', (error) => log.failure('holding a database connection', error));
  const database = new Database({
    adapter: new PrismaPg(pool),
    errorFormat: 'minimal',
    transactionOptions: { maxWait: TRANSACTION_TIMEOUT_MS, timeout: TRANSACTION_TIMEOUT_MS },
  });
  await Promise.all([whenReachable(postgres), database.$connect()]);
  const farmId = await prepare(pool);

  if (!(postgres instanceof URL)) {
    // PGlite has no background processes, so nothing else reclaims dead rows or shortens crash recovery.
    const tidy = (): Promise<unknown> => pool.query('VACUUM (ANALYZE)').then(() => pool.query('CHECKPOINT'));
    const upkeep = setInterval(() => log.background('tidying the database', tidy()), UPKEEP_INTERVAL_MS);
    teardown.add(() => clearInterval(upkeep));
  }
  return { database, pool, farmId };
}

/** Migrates, all or nothing, and answers the farm's id. */
async function prepare(pool: Pool): Promise<string> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${ADVISORY_LOCKS.migrations})`);
    const wasMigrated = await hasLedger(client);
    await migrate(client);
    const { rows } = await client.query<{ id: string }>('SELECT id FROM "Farm"');
    const farmId = rows[0]?.id ?? newId('tapyard');
    if (rows.length === 0 && wasMigrated) {
      throw new StartupError('A restore into this database did not finish: run `tapyard restore` again.');
    }
    if (rows.length === 0) await client.query('INSERT INTO "Farm" (id, "sweptAt") VALUES ($1, $2)', [farmId, 'epoch']);
    await client.query('COMMIT');
    return farmId;
  } catch (error) {
    if (codeOf(error) === '42501') {
      throw new StartupError('The user in DATABASE_URL may not create tables: make it the owner of the database.');
    }
    if (['42P07', '42710'].includes(codeOf(error))) {
      throw new StartupError("The database in DATABASE_URL holds another program's tables: give Tapyard its own.");
    }
    throw error;
  } finally {
    // Ending the connection rolls back whatever was not committed.
    client.release(true);
  }
}
