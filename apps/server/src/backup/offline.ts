// Backup and restore on the stores themselves, with no server in between.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lockFolder, replaceFile, StartupError, Teardown } from '#lifecycle';
import { EmbeddedPostgres } from '../infrastructure/database/embedded-postgres.js';
import { hasLedger, knownMigrations } from '../infrastructure/database/migrations.js';
import { openPool, whenReachable } from '../infrastructure/database/pool.js';
import { isDiskFull } from '../infrastructure/disk-full.js';
import { openObjects } from '../infrastructure/objects/open-objects.js';
import { Settings } from '../infrastructure/settings.js';
import { deriveKey, keyFileOf, readKey } from '../vault/vault-key.js';
import type { Manifest } from './format.js';
import { loadArchive, notEmpty } from './load-archive.js';
import { readArchive, type Summary } from './read-archive.js';
import { type ArchiveSink, type Stores, writeArchive } from './write-archive.js';

export interface RestoreOptions {
  dataDir: string;
  /** Called twice: to check the archive, and to load it. */
  open: () => AsyncIterable<Buffer>;
  /** What the old farm's `vault.key` holds. */
  vaultKey?: string;
  withoutVault?: boolean;
}

async function withStores<Result>(
  settings: Settings,
  dataDir: string,
  work: (stores: Stores) => Promise<Result>,
): Promise<Result> {
  const teardown = new Teardown();
  try {
    const postgres = settings.databaseUrl ?? new EmbeddedPostgres(dataDir, teardown);
    const pool = openPool(postgres, teardown);
    await whenReachable(postgres);
    return await work({ pool, objects: await openObjects({ s3Url: settings.s3Url, dataDir }), dataDir });
  } catch (error) {
    throw isDiskFull(error) ? new StartupError('There is not enough room: make some, and try again.') : error;
  } finally {
    await teardown.run();
  }
}

/** It migrates nothing, so a newer Tapyard can back a farm up before it upgrades it. */
export async function backUp<Result>(dataDir: string, sink: ArchiveSink<Result>): Promise<Result> {
  const settings = new Settings({ dataDir });
  const noFarm = new StartupError(
    `There is no farm in ${settings.databaseUrl ? 'DATABASE_URL' : dataDir}: name its folder with --data, or its ` +
      'services with DATABASE_URL and S3_URL, or a running one with TAPYARD_URL and TAPYARD_TOKEN.',
  );
  const lock = new Teardown();
  try {
    if (!settings.databaseUrl) {
      if (!existsSync(join(dataDir, 'database'))) throw noFarm;
      await lockFolder(dataDir, 'farm', lock);
    }
    return await withStores(settings, dataDir, async (stores) => {
      if (!(await stores.pool.withConnection(hasLedger))) throw noFarm;
      await refuseOtherObjects(stores);
      return writeArchive(stores, sink);
    });
  } finally {
    await lock.run();
  }
}

/** Without this, forgetting S3_URL would give a backup that looks whole and holds no file. */
async function refuseOtherObjects({ pool, objects }: Stores): Promise<void> {
  const { rowCount } = await pool.query(
    'SELECT FROM "Upload" UNION ALL SELECT FROM "Build" UNION ALL SELECT FROM "Run" WHERE "finishedAt" IS NOT NULL LIMIT 1',
  );
  if (!rowCount) return;
  for await (const key of objects.list('projects/')) if (key) return;
  throw new StartupError(
    "The farm has reports or uploads, and none is in this store: give the server's S3_URL or --data.",
  );
}

export async function restore(options: RestoreOptions): Promise<Summary> {
  const { dataDir, open, vaultKey } = options;
  const settings = new Settings({ dataDir });
  const summary = await readArchive(open());
  refuseNewer(summary.manifest);
  checkVaultKey(summary.manifest, settings, options);

  // What is embedded is built aside, and moved into place when all else has worked.
  const staging = join(dataDir, 'restoring');
  const embedded = [...(settings.s3Url ? [] : ['objects']), ...(settings.databaseUrl ? [] : ['database'])];
  const teardown = new Teardown();
  try {
    await lockFolder(dataDir, 'farm', teardown);
    const used = (await readdir(dataDir)).find((name) => embedded.includes(name));
    if (used) throw notEmpty(`The farm in ${dataDir}`, 'choose a new folder with --data');
    await rm(staging, { recursive: true, force: true });
    await mkdir(staging, { mode: 0o700 });
    teardown.add(() => rm(staging, { recursive: true, force: true }));

    const staged = { dataDir: staging };
    if (vaultKey) await replaceFile(keyFileOf(staged), `${vaultKey}\n`);
    await withStores(settings, staging, (stores) => loadArchive(stores, summary.manifest, open));
    if (vaultKey) await rename(keyFileOf(staged), keyFileOf(settings));
    for (const name of embedded) {
      if (existsSync(join(staging, name))) await rename(join(staging, name), join(dataDir, name));
    }
    return summary;
  } finally {
    await teardown.run();
  }
}

function refuseNewer({ migrations, version }: Manifest): void {
  const known = knownMigrations();
  const unknown = migrations.find((name) => !known.includes(name));
  if (!unknown) return;
  throw new StartupError(
    `The archive is from a newer Tapyard (${version}, with the migration ${unknown}): restore it with that one.`,
  );
}

function checkVaultKey({ vaultKeyId }: Manifest, settings: Settings, { vaultKey, withoutVault }: RestoreOptions): void {
  const present = readKey(settings);
  const given = vaultKey === undefined ? undefined : deriveKey(vaultKey);
  if (given && present && given.id !== present.id) {
    throw new StartupError(
      `--vault-key differs from the key in TAPYARD_VAULT_KEY or ${keyFileOf(settings)}: give one key.`,
    );
  }
  const key = given ?? present;
  if (vaultKeyId === null || key?.id === vaultKeyId || withoutVault) return;
  throw new StartupError(
    `The farm's secrets are sealed with ${key ? 'another key than this one' : 'a key that no backup holds'}: set ` +
      "TAPYARD_VAULT_KEY to it, or give the old farm's server/vault.key with --vault-key, or do without them with " +
      '--without-vault.',
  );
}
