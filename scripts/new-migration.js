// Writes the migration from the schema as last migrated to prisma/schema: node scripts/new-migration.js NAME
// It uses Prisma's WebAssembly engine and a throwaway embedded database, so it needs no server and no download.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import './ready.js';

const SCHEMA = 'prisma/schema';
const MIGRATED_SCHEMA = 'prisma/migrated';

const name = process.argv[2] ?? '';
if (!/^[a-z0-9_]+$/.test(name)) {
  console.error('Name the migration in lower case, such as: node scripts/new-migration.js add_device_tags');
  process.exit(2);
}

const built = (path) => import(`../dist/apps/server/src/infrastructure/${path}`);
const { Teardown } = await import('#lifecycle');
const { EmbeddedPostgres } = await built('database/embedded-postgres.js');
const { connectionsTo } = await built('database/embedded-connection.js');
const { default: pg } = await import('pg');
const { PrismaPg } = await import('@prisma/adapter-pg');
const { bindMigrationAwareSqlAdapterFactory } = await import('@prisma/driver-adapter-utils');
const bindings = await import('@prisma/schema-engine-wasm/schema_engine_bg');

async function missingSql(pool) {
  const wasm = fs.readFileSync('node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm');
  const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start?.();

  const read = (folder) => fs.readdirSync(folder).map((file) => [file, fs.readFileSync(join(folder, file), 'utf8')]);
  const datamodel = (folder) => ({
    tag: 'schemaDatamodel',
    files: read(folder).map(([path, content]) => ({ path, content })),
  });
  // The engine asks a database for its dialect, but cannot read tables through this adapter: hence the snapshot.
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool));
  const engine = await bindings.SchemaEngine.new({ datamodels: read(SCHEMA) }, () => {}, adapter);
  const { stdout, exitCode } = await engine.diff({
    from: fs.existsSync(MIGRATED_SCHEMA) ? datamodel(MIGRATED_SCHEMA) : { tag: 'empty' },
    to: datamodel(SCHEMA),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  // Every database has it, and creating it takes a right that the farm's user need not have.
  return exitCode === 0 ? undefined : stdout.replace('-- CreateSchema\nCREATE SCHEMA IF NOT EXISTS "public";\n\n', '');
}

const teardown = new Teardown();
const scratch = fs.mkdtempSync(join(tmpdir(), 'tapyard-migration-'));
teardown.add(() => fs.rmSync(scratch, { recursive: true }));
try {
  const postgres = new EmbeddedPostgres(scratch, teardown);
  await postgres.opened;
  const pool = new pg.Pool({ stream: connectionsTo(postgres), ssl: false, user: 'postgres' });
  teardown.add(() => pool.end());

  const sql = await missingSql(pool);
  if (sql) {
    const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
    fs.mkdirSync(folder);
    fs.writeFileSync(`${folder}/migration.sql`, sql);
    fs.rmSync(MIGRATED_SCHEMA, { recursive: true, force: true });
    fs.cpSync(SCHEMA, MIGRATED_SCHEMA, { recursive: true });
    console.log(`Wrote ${folder}/migration.sql. Read it before you commit it.`);
  } else {
    console.log('The migrations already build this schema.');
  }
} finally {
  await teardown.run();
}
