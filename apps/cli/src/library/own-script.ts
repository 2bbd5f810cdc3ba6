import type { Script } from '#contract';
import { readScript } from '#script';
import { describeProblems, readWith } from '../replay/script-files.js';
import { openFile } from '../suites/paths.js';
import { UserError } from '../terminal/failure.js';

/** The user's own file with all that it includes, as the `replay` tool takes it. */
export function ownScript(file: string): Script {
  const reading = readWith(file, (bytes) => readScript(file, bytes, openFile));
  if (!reading.script) throw new UserError(describeProblems([reading]).join('\n'));
  if (reading.media) throw new UserError('This flow adds pictures of its own. Run it with tapyard replay.');
  return reading.script;
}
