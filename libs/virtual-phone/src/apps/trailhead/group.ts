import { randomInt } from 'node:crypto';
import type { Page } from '../../model/app.js';
import { TextInput } from '../../model/text-input.js';
import type { Column } from '../../ui/column.js';
import { COLOURS } from '../../ui/theme.js';
import type { Visit } from './visit.js';

/** Who is in which room. It stands in for the app's server, so all the phones of a process share it. */
const roomCodes = new Map<Visit, string>();

function membersOf(code: string | undefined): Visit[] {
  return [...roomCodes].filter(([, theirs]) => theirs === code).map(([visit]) => visit);
}

function announce(code: string | undefined): void {
  for (const { run } of membersOf(code)) run.phone.timeline.changed();
}

function joinRoom(visit: Visit, code: string): void {
  roomCodes.set(visit, code);
  announce(code);
}

export function leaveRoom(visit: Visit): void {
  const code = roomCodes.get(visit);
  roomCodes.delete(visit);
  announce(code);
}

function unusedCode(): string {
  const code = String(randomInt(100_000, 1_000_000));
  return membersOf(code).length === 0 ? code : unusedCode();
}

function room(column: Column, visit: Visit, code: string): void {
  const { words } = visit;
  const members = membersOf(code);
  column.note(words.roomCode, { align: 'middle' });
  column.heading(code, { id: 'room-code', size: 48, align: 'middle', colour: column.ui.accent });
  column.note(words.walkers(members.length), { id: 'room-size', align: 'middle' });
  const tile = { icon: 'person', colour: column.ui.accent } as const;
  column.rows(members.map(({ account, run }) => ({ title: account?.name ?? run.phone.spec.name, tile })));
  column.button({ id: 'leave-room', label: words.leaveRoom, look: 'outlined', onTap: () => leaveRoom(visit) });
}

export function groupPage(visit: Visit): Page {
  const { run, words } = visit;
  const typed = new TextInput({ returnKey: 'done' });
  let refused = false;

  function join(): void {
    run.setFocus(undefined);
    refused = membersOf(typed.text.trim()).length === 0;
    if (!refused) joinRoom(visit, typed.text.trim());
  }

  function create(): void {
    run.setFocus(undefined);
    joinRoom(visit, unusedCode());
  }

  return {
    name: 'group',
    title: words.group,
    kind: 'scroll',
    tabs: visit.tabs('group'),
    body: (column) => {
      const code = roomCodes.get(visit);
      if (code) return room(column, visit, code);
      column.note(words.groupIntro, { size: 17 });
      column.button({ id: 'create-room', label: words.createRoom, onTap: create });
      column.space(24);
      column.field({ id: 'join-code', label: words.roomCode, placeholder: '000000', input: typed });
      if (refused) column.note(words.noRoom, { id: 'error', colour: COLOURS.danger });
      column.button({ id: 'join-room', label: words.joinRoom, look: 'outlined', onTap: join });
    },
  };
}
