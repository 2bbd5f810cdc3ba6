import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '#lifecycle';
import type { Database } from './database/database.js';
import { LONGEST_TICK_MS, type Settings } from './settings.js';

const POLL_MS = 200;

/** Whether a server is seen to sweep. One that has just died is not, so it keeps no successor out. */
export async function isStillSweeping(readSweptAt: () => Promise<Date>): Promise<boolean> {
  const sweptAt = await readSweptAt();
  const overdueAt = Math.min(sweptAt.getTime(), Date.now()) + 2 * LONGEST_TICK_MS;
  while (Date.now() < overdueAt) {
    await sleep(POLL_MS);
    if ((await readSweptAt()) > sweptAt) return true;
  }
  return false;
}

/** Without Redis, copies cannot reach each other's hosts; without S3, each other's files. */
export async function refuseUnfitCompany(database: Database, settings: Settings, copyId: string): Promise<void> {
  const { sweptBy, sweptAlone } = await database.farm.findFirstOrThrow();
  if (sweptBy === copyId || (settings.suitsSeveralCopies && !sweptAlone)) return;
  if (await isStillSweeping(async () => (await database.farm.findFirstOrThrow()).sweptAt)) {
    throw new StartupError(
      'Another server is running on the database in DATABASE_URL: stop it, or give both REDIS_URL and S3_URL.',
    );
  }
}
