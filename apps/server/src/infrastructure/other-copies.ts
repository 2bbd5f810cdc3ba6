import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '#lifecycle';
import type { Database } from './database/database.js';
import { LONGEST_TICK_MS, type Settings } from './settings.js';

const POLL_MS = 200;

/**
 * Without Redis, copies cannot reach each other's hosts; without S3, each other's files. Only a copy that is seen to
 * sweep is a reason to refuse, so one that has just died keeps no successor out.
 */
export async function refuseUnfitCompany(database: Database, settings: Settings, copyId: string): Promise<void> {
  const { sweptAt, sweptBy, sweptAlone } = await database.farm.findFirstOrThrow();
  if (sweptBy === copyId || (settings.suitsSeveralCopies && !sweptAlone)) return;
  const overdueAt = Math.min(sweptAt.getTime(), Date.now()) + 2 * LONGEST_TICK_MS;
  while (Date.now() < overdueAt) {
    await sleep(POLL_MS);
    if (await database.farm.count({ where: { sweptAt: { gt: sweptAt } } })) {
      throw new StartupError(
        'Another server is running on the database in DATABASE_URL: stop it, or give both REDIS_URL and S3_URL.',
      );
    }
  }
}
