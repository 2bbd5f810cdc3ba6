import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeIssues, usernameSchema, type UserWithLink } from '#contract';
import { lockFolder, StartupError, Teardown } from '#lifecycle';
import { auditRow } from '../../audit/audit.js';
import { LOCAL_ADMIN } from '../../auth/subjects.js';
import { ApiError } from '../../http/api-error.js';
import { openDatabase } from '../../infrastructure/database/database.js';
import { EmbeddedPostgres } from '../../infrastructure/database/embedded-postgres.js';
import { Log } from '../../infrastructure/log.js';
import { Settings } from '../../infrastructure/settings.js';
import { restoreAdmin } from './recovery.js';

/**
 * `restoreAdmin` on the database itself, with no server.
 * @throws StartupError for a problem that the user can fix
 */
export async function restoreAdminOffline(dataDir: string, origin: string, name: string): Promise<UserWithLink> {
  const { data: username, error } = usernameSchema.safeParse(name);
  if (error) throw new StartupError(describeIssues(error));
  const { databaseUrl } = new Settings({ dataDir });
  if (!databaseUrl && !existsSync(join(dataDir, 'database'))) {
    throw new StartupError(`${dataDir} holds no database: give the server's --data, or set its DATABASE_URL.`);
  }
  const teardown = new Teardown();
  try {
    if (!databaseUrl) await lockFolder(dataDir, 'farm', teardown);
    const postgres = databaseUrl ?? new EmbeddedPostgres(dataDir, teardown);
    const { database } = await openDatabase(postgres, new Log('silent'), teardown);
    const restored = await restoreAdmin(database, origin, username);
    const happening = { actor: LOCAL_ADMIN, action: 'recoverAdmin', details: { username } };
    await database.auditEntry.createMany({ data: auditRow(happening) });
    return restored;
  } catch (failure) {
    throw failure instanceof ApiError ? new StartupError(failure.message) : failure;
  } finally {
    await teardown.run();
  }
}
