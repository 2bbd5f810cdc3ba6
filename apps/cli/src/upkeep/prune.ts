import { connect, type FarmOptions } from '../farm/credentials.js';
import { counted, print, printJson } from '../terminal/output.js';

export async function prune(options: FarmOptions & { json?: boolean }): Promise<void> {
  const removed = await connect(options).upkeep.prune();
  if (options.json) return printJson(removed);
  const { runs, sessions, rows, isComplete } = removed;
  print(`Removed ${counted(runs, 'run')}, ${counted(sessions, 'session')} and ${counted(rows, 'other row')}.`);
  if (!isComplete) print("It gave way to a backup, or to the server's stop. Run it again afterwards.");
}
