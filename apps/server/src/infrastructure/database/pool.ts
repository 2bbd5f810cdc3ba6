import pg from 'pg';
import { codeOf, CONNECT_TIMEOUT_MS, StartupError, type Teardown } from '#lifecycle';
import { within } from '../timing.js';
import { connectionsTo } from './embedded-connection.js';
import type { EmbeddedPostgres } from './embedded-postgres.js';

/** `board` covers who holds which device: enrolments, grants and the clocks. */
export const ADVISORY_LOCKS = { migrations: 7420_0001, board: 7420_0002, backup: 7420_0003 };
export const TRANSACTION_TIMEOUT_MS = 60_000;

/** Plain connections, for what Prisma cannot do. */
export class Pool extends pg.Pool {
  constructor(readonly config: pg.PoolConfig) {
    super(config);
    // A connection that breaks while it is held also fails its next query, which is where that is handled.
    this.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  /** The connection ends afterwards, which rolls back whatever was not committed. */
  async withConnection<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result> {
    const client = await this.connect();
    try {
      return await work(client);
    } finally {
      client.release(true);
    }
  }
}

export function openPool(postgres: URL | EmbeddedPostgres, teardown: Teardown): Pool {
  const pool = new Pool(
    postgres instanceof URL
      ? { connectionString: postgres.href, keepAlive: true, connectionTimeoutMillis: TRANSACTION_TIMEOUT_MS }
      : { stream: connectionsTo(postgres), ssl: false, user: 'postgres' },
  );
  teardown.add(() => within(1000, pool.end()));
  return pool;
}

/** @throws StartupError */
export async function whenReachable(postgres: URL | EmbeddedPostgres): Promise<void> {
  await (postgres instanceof URL ? checkReachable(postgres) : postgres.opened);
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
