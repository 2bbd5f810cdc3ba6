import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { codeOf, CONNECT_TIMEOUT_MS, StartupError, type Teardown } from '#lifecycle';
import { type Prisma, PrismaClient } from '../../generated/client.js';
import { newId } from '../ids.js';
import type { Log } from '../log.js';
import { within } from '../timing.js';
import { connectionsTo } from './embedded-connection.js';
import type { EmbeddedPostgres } from './embedded-postgres.js';
import { migrate } from './migrations.js';

/** Inside a transaction use only this. On PGlite, the outer client would wait for that transaction to end. */
export type Transaction = Prisma.TransactionClient;

/** `board` covers who holds which device: enrolments, grants and the clocks. */
const ADVISORY_LOCKS = { migrations: 7420_0001, board: 7420_0002 };
const TRANSACTION_TIMEOUT_MS = 60_000;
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
): Promise<{ database: Database; poolConfig: pg.PoolConfig; farmId: string }> {
  const poolConfig: pg.PoolConfig =
    postgres instanceof URL
      ? { connectionString: postgres.href, keepAlive: true, connectionTimeoutMillis: TRANSACTION_TIMEOUT_MS }
      : { stream: connectionsTo(postgres), ssl: false, user: 'postgres' };
  const pool = new pg.Pool(poolConfig).on('error', (error) => log.failure('holding a database connection', error));
  teardown.add(() => within(1000, pool.end()));

  const database = new Database({
    adapter: new PrismaPg(pool),
    errorFormat: 'minimal',
    transactionOptions: { maxWait: TRANSACTION_TIMEOUT_MS, timeout: TRANSACTION_TIMEOUT_MS },
  });
  if (postgres instanceof URL) await checkReachable(postgres);
  else await Promise.all([postgres.opened, database.$connect()]);
  const farmId = await prepare(pool);

  if (!(postgres instanceof URL)) {
    // PGlite has no background processes, so nothing else reclaims dead rows or shortens crash recovery.
    const tidy = (): Promise<unknown> => pool.query('VACUUM (ANALYZE)').then(() => pool.query('CHECKPOINT'));
    const upkeep = setInterval(() => log.background('tidying the database', tidy()), UPKEEP_INTERVAL_MS);
    teardown.add(() => clearInterval(upkeep));
  }
  return { database, poolConfig, farmId };
}

async function checkReachable(url: URL): Promise<void> {
  try {
    const client = new pg.Client({ connectionString: url.href, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    await client.connect().finally(() => client.end());
  } catch (error) {
    const code = codeOf(error);
    const where = `PostgreSQL at ${url.host}`;
    // postgresql.org/docs/current/errcodes-appendix.html
    if (code === '3D000') {
      throw new StartupError(`${where} has no database ${url.pathname.slice(1)}: create it, or correct DATABASE_URL.`);
    }
    if (code.startsWith('28')) throw new StartupError(`${where} refused the user or password: correct DATABASE_URL.`);
    throw new StartupError(`Cannot use ${where} (${code}): start it, or correct DATABASE_URL.`);
  }
}

/** Migrates, all or nothing, and answers the farm's id. */
async function prepare(pool: pg.Pool): Promise<string> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${ADVISORY_LOCKS.migrations})`);
    await migrate(client);
    const { rows } = await client.query<{ id: string }>('SELECT id FROM "Farm"');
    const farmId = rows[0]?.id ?? newId('tapyard');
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
