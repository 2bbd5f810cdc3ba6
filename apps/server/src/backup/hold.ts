// A backup reads its rows at one moment and its objects later, so no object that a row named may go meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../infrastructure/database/database.js';
import { ADVISORY_LOCKS, type Pool } from '../infrastructure/database/pool.js';

const POLL_MS = 1000;

/** The hold is a lock, so that it ends with a process that is killed. */
export function whileHolding<Result>(pool: Pool, work: () => Promise<Result>): Promise<Result> {
  return pool.withConnection(async (client) => {
    await client.query(`SELECT pg_advisory_lock_shared(${ADVISORY_LOCKS.backup})`);
    try {
      return await work();
    } finally {
      // PGlite's one session outlives the connection. And a lost connection means that the hold was lost: that throws.
      await client.query(`SELECT pg_advisory_unlock_shared(${ADVISORY_LOCKS.backup})`);
    }
  });
}

export async function isBackupRunning(database: Database): Promise<boolean> {
  const locks = await database.$queryRaw<unknown[]>`
    SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND objid::bigint = ${ADVISORY_LOCKS.backup} AND d.datname = current_database()`;
  return locks.length > 0;
}

export async function whenNoBackupRuns(database: Database): Promise<void> {
  while (await isBackupRunning(database)) await sleep(POLL_MS, undefined, { ref: false });
}
