import pg, { type ClientBase } from 'pg';
import { appliedMigrations } from '../infrastructure/database/migrations.js';
import { VERSION } from '../infrastructure/version.js';
import { readSequences, readTables, type Table } from './catalogue.js';
import { type Entry, FORMAT, jsonEntry, MANIFEST, type Manifest } from './format.js';

const ROWS_PER_FETCH = 500;
const CHARACTERS_PER_FILE = 1024 * 1024;

/** The manifest and every row, as of one moment. */
export async function* snapshotEntries(client: ClientBase): AsyncGenerator<Entry> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL datestyle = 'ISO'");
  const tables = await readTables(client);
  // As JSON, since an older schema may lack the column.
  const farm = await client.query<{ key: string | null }>(`SELECT to_jsonb(f) ->> 'vaultKeyId' AS key FROM "Farm" f`);
  const manifest: Manifest = {
    tapyardBackup: FORMAT,
    version: VERSION,
    createdAt: new Date().toISOString(),
    migrations: await appliedMigrations(client),
    tables: tables.map(({ name, columns }) => ({ name, columns })),
    sequences: (await readSequences(client)).flatMap(({ name, value }) => (value === null ? [] : { name, value })),
    vaultKeyId: farm.rows[0]?.key ?? null,
  };
  yield jsonEntry(MANIFEST, JSON.stringify(manifest, null, 2));
  for (const table of tables) {
    let number = 0;
    for await (const rows of filesOf(client, table)) {
      yield jsonEntry(`tables/${table.name}/${++number}.json`, `[\n${rows.join(',\n')}\n]\n`);
    }
  }
  await client.query('COMMIT');
}

async function* filesOf(client: ClientBase, { name, columns }: Table): AsyncGenerator<string[]> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column)}::text`).join(', ');
  await client.query(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values}])::text AS row FROM ${pg.escapeIdentifier(name)}`,
  );
  let file: string[] = [];
  let characters = 0;
  for (;;) {
    const { rows } = await client.query<{ row: string }>(`FETCH ${ROWS_PER_FETCH} FROM backup`);
    for (const { row } of rows) {
      file.push(row);
      characters += row.length;
      if (characters < CHARACTERS_PER_FILE) continue;
      yield file;
      [file, characters] = [[], 0];
    }
    if (rows.length < ROWS_PER_FETCH) break;
  }
  await client.query('CLOSE backup');
  if (file.length > 0) yield file;
}
