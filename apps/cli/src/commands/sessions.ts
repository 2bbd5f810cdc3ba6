import type { Session, SessionQuery } from '#contract';
import { connect, type FarmOptions } from '../farm/credentials.js';
import { phonesOf } from '../farm/leasing.js';
import { print, printJson, printTable } from '../terminal/output.js';

type Options = FarmOptions & Partial<SessionQuery> & { json?: boolean };

function timeLeft({ expiresAt }: Session): string {
  if (!expiresAt) return '';
  const seconds = Math.max(0, Math.round((Date.parse(expiresAt) - Date.now()) / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

function printSessions(sessions: Session[]): void {
  printTable([
    ['ID', 'NAME', 'OWNER', 'PHONE', 'STATE', 'PRIORITY', 'EXPIRES IN', ''],
    ...sessions.map((session) => [
      session.id,
      session.name ?? session.runId ?? '',
      session.owner.name,
      phonesOf(session),
      session.position === undefined ? (session.hold?.kind ?? session.state) : `queued, number ${session.position}`,
      String(session.priority),
      timeLeft(session),
      session.hold ? `${session.hold.reason} To go on: tapyard resume ${session.id}` : (session.reason ?? ''),
    ]),
  ]);
}

export async function listSessions(options: Options): Promise<void> {
  const { state, mine, limit } = options;
  const page = await connect(options).sharing.sessions({ state, mine, limit });
  if (options.json) return printJson(page);
  if (page.items.length === 0) return print('No sessions.');
  printSessions(page.items);
  if (page.next !== undefined) print('There are more. Raise --limit, or narrow the list with --state or --mine.');
}

export async function listQueue(options: Options): Promise<void> {
  const queue = await connect(options).sharing.queue(options.limit);
  if (options.json) return printJson(queue);
  if (queue.items.length === 0) return print('Nobody is waiting.');
  printSessions(queue.items);
  if (queue.total > queue.items.length) print(`And ${queue.total - queue.items.length} more.`);
}

export async function endSession(id: string, options: Options): Promise<void> {
  await connect(options).endSession(id);
  if (options.json) return printJson({ ok: true, id });
  print(`Session ${id} has ended.`);
}

export async function extendSession(id: string, options: Options & { minutes?: number }): Promise<void> {
  const session = await connect(options).extendSession(id, options.minutes);
  if (options.json) return printJson(session);
  print(`Session ${id} is yours for at least ${timeLeft(session)}.`);
}
