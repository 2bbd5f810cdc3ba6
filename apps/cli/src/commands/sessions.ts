import { connect } from '../farm/credentials.js';
import { phonesOf } from '../farm/leasing.js';
import { print, printJson, printTable } from '../terminal/output.js';
import type { ListingOptions } from './fleet.js';

export async function listSessions(options: ListingOptions): Promise<void> {
  const items = await connect(options).sessions();
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('No sessions.');
  printTable([
    ['ID', 'NAME', 'PHONE', 'STATE', ''],
    ...items.map((session) => [session.id, session.name ?? '', phonesOf(session), session.state, session.reason ?? '']),
  ]);
}

export async function endSession(id: string, options: ListingOptions): Promise<void> {
  await connect(options).endSession(id);
  if (options.json) return printJson({ ok: true, id });
  print(`Session ${id} has ended.`);
}
