import pg, { type ClientBase } from 'pg';
import type { Teardown } from '#lifecycle';
import { Prisma } from '../../generated/client.js';
import { ADVISORY_LOCKS, Pool, TRANSACTION_TIMEOUT_MS } from './pool.js';

/** What Prisma's client and a `PipedTransaction` have in common. */
export interface Statements {
  $queryRaw<Rows>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Rows>;
}

/** Prisma keeps UTC in columns without a zone, which `pg` would take for local time. */
const IN_UTC = new pg.TypeOverrides();
IN_UTC.setTypeParser(pg.types.builtins.TIMESTAMP, (text) => new Date(`${text}Z`));

/** Sends each statement at once, so those that are awaited together cost one round trip. They run in order. */
export class PipedTransaction implements Statements {
  private committing?: Promise<unknown>;

  constructor(
    private readonly client: ClientBase,
    private readonly nameOf: (text: string) => string | undefined,
  ) {}

  async $queryRaw<Rows>(strings: TemplateStringsArray, ...given: unknown[]): Promise<Rows> {
    const { text, values: raw } = Prisma.sql(strings, ...given);
    const values = raw.map((value) => (value instanceof Date ? value.toISOString() : value));
    return (await this.client.query({ name: this.nameOf(text), text, values, types: IN_UTC })).rows as Rows;
  }

  /** It may be sent behind a statement that is still to be answered: if that fails, this rolls back. */
  commit(): Promise<unknown> {
    return (this.committing ??= this.client.query('COMMIT'));
  }
}

/**
 * The connection on which phones are handed over. Through Prisma each statement is a round trip, is planned anew, and
 * may wait for a connection behind a flood of requests.
 */
export class Pipeline {
  private readonly pool: Pool;
  private readonly names = new Map<string, string>();
  /** PGlite's one session outlives a connection, so a name would be taken by the time that the next used it. */
  private readonly mayPrepare: boolean;

  constructor({ config }: Pool, teardown: Teardown) {
    const own = { pipeline: true, max: 1, idleTimeoutMillis: 0, query_timeout: TRANSACTION_TIMEOUT_MS };
    this.pool = new Pool({ ...config, ...own }).endWith(teardown);
    this.mayPrepare = config.stream === undefined;
  }

  /** Its statements are prepared, so none may select `*`: a migration would change its answer's shape. */
  async withBoardLock<Result>(work: (tx: PipedTransaction) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    const tx = new PipedTransaction(client, (text) => this.nameOf(text));
    try {
      const locking = client.query(`BEGIN; SELECT pg_advisory_xact_lock(${ADVISORY_LOCKS.board})`);
      const [, result] = await Promise.all([locking, work(tx)]);
      await tx.commit();
      client.release();
      return result;
    } catch (error) {
      // Ending the connection rolls back whatever was not committed.
      client.release(true);
      throw error;
    }
  }

  private nameOf(text: string): string | undefined {
    if (this.mayPrepare && !this.names.has(text)) this.names.set(text, `statement${this.names.size}`);
    return this.names.get(text);
  }
}
