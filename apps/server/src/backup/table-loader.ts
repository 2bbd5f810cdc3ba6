import { isDeepStrictEqual } from 'node:util';
import pg, { type ClientBase } from 'pg';
import { readForeignKeys, readSequences, readTables, type Table } from './catalogue.js';
import { damaged, type Manifest } from './format.js';

const quote = pg.escapeIdentifier;

/** Fills the tables, within the caller's transaction. Every name in its SQL is the database's own, never the archive's. */
export class TableLoader {
  private constructor(
    private readonly client: ClientBase,
    private readonly manifest: Manifest,
    private readonly tables: Table[],
    /** What is suspended while rows arrive in no useful order. */
    private readonly resumptions: string[],
  ) {}

  static async begin(client: ClientBase, manifest: Manifest): Promise<TableLoader> {
    const tables = await readTables(client);
    const shapeOf = (list: Manifest['tables']): object =>
      Object.fromEntries(list.map(({ name, columns }) => [name, columns]));
    if (!isDeepStrictEqual(shapeOf(tables), shapeOf(manifest.tables))) {
      throw damaged('its tables are not those that its migrations make');
    }
    const keys = await readForeignKeys(client);
    const names = tables.map(({ name }) => quote(name));
    const triggers = (verb: string): string[] => names.map((name) => `ALTER TABLE ${name} ${verb} TRIGGER USER`);
    // A migration may have put in rows, and the archive has those too.
    await client.query([...keys.map(({ drop }) => drop), ...triggers('DISABLE'), `TRUNCATE ${names.join()}`].join(';'));
    return new TableLoader(client, manifest, tables, [...keys.map(({ add }) => add), ...triggers('ENABLE')]);
  }

  async insert(table: string, json: string): Promise<void> {
    const { name, columns, types } = this.tables.find((candidate) => candidate.name === table) as Table;
    const values = types.map((type, index) => `(item ->> ${index})::${type}`);
    await this.client.query(
      `INSERT INTO ${quote(name)} (${columns.map(quote).join()}) OVERRIDING SYSTEM VALUE
       SELECT ${values.join()} FROM jsonb_array_elements($1::jsonb) AS item`,
      [json],
    );
  }

  async finish(): Promise<void> {
    await this.client.query(this.resumptions.join(';'));
    for (const { name } of await readSequences(this.client)) {
      const value = this.manifest.sequences.find((sequence) => sequence.name === name)?.value;
      if (value) await this.client.query('SELECT setval($1, $2)', [quote(name), value]);
    }
  }
}
