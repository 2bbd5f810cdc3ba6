// Creating PGlite's folder is half of a first boot, so specs that are not about a first boot copy a blank one.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const THIS_FILE = fileURLToPath(import.meta.url);
/** `dist` is emptied whenever the dependencies change. */
const BLANK = join(THIS_FILE, '../../../dist/.blank-database');

/** The copy has no tables: the server still migrates it. */
export function giveBlankDatabase(dataDir) {
  const database = join(dataDir, 'database');
  if (existsSync(database)) return;
  if (!existsSync(BLANK)) execFileSync(process.execPath, [THIS_FILE]);
  cpSync(BLANK, database, { recursive: true });
}

if (process.argv[1] === THIS_FILE) {
  const { PostgresThread } = await import('../../dist/apps/server/src/infrastructure/database/embedded-postgres.js');
  const scratch = mkdtempSync(`${BLANK}-`);
  const postgres = new PostgresThread(scratch);
  await postgres.opened;
  await postgres.close();
  try {
    renameSync(join(scratch, 'database'), BLANK);
  } catch (error) {
    // Another worker may have been quicker.
    if (!existsSync(BLANK)) throw error;
  }
  rmSync(scratch, { recursive: true });
}
