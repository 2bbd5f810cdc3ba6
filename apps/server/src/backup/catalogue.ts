// What the database says of itself, so that a new table is in every backup without anybody listing it.
import type { ClientBase } from 'pg';

export interface Table {
  name: string;
  columns: string[];
  types: string[];
}

/** BullMQ's tables are in a schema of their own, and are left out: jobs are rebuilt from the rows. */
export async function readTables(client: ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT c.relname AS name, array_agg(a.attname::text ORDER BY a.attnum) AS columns,
           array_agg(format_type(a.atttypid, a.atttypmod) ORDER BY a.attnum) AS types
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE n.nspname = current_schema() AND c.relkind = 'r' AND c.relname <> '_prisma_migrations'
      AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
    GROUP BY c.relname ORDER BY c.relname`);
  return rows;
}

export async function readSequences(client: ClientBase): Promise<{ name: string; value: string | null }[]> {
  const { rows } = await client.query<{ name: string; value: string | null }>(
    'SELECT sequencename AS name, last_value::text AS value FROM pg_sequences WHERE schemaname = current_schema()',
  );
  return rows;
}

/** Statements that take the foreign keys away, and that put them back, which checks every row against them. */
export async function readForeignKeys(client: ClientBase): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query<{ drop: string; add: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(c.oid)) AS add
    FROM pg_constraint c JOIN pg_namespace n ON n.oid = connamespace
    WHERE contype = 'f' AND n.nspname = current_schema()`);
  return rows;
}

/** A statement for each table, enum and function, which is all that migrations make. What an extension brought is not ours. */
export async function readDrops(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ statement: string }>(`
    SELECT format('DROP %s IF EXISTS %s CASCADE', kind, name) AS statement
    FROM (
      SELECT 'TABLE' AS kind, oid, oid::regclass::text AS name, relnamespace AS space FROM pg_class WHERE relkind IN ('r', 'p')
      UNION ALL SELECT 'TYPE', oid, oid::regtype::text, typnamespace FROM pg_type WHERE typtype = 'e'
      UNION ALL SELECT 'ROUTINE', oid, oid::regprocedure::text, pronamespace FROM pg_proc
    ) thing JOIN pg_namespace n ON n.oid = space
    WHERE n.nspname = current_schema() AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = thing.oid AND deptype = 'e')`);
  return rows.map(({ statement }) => statement);
}
