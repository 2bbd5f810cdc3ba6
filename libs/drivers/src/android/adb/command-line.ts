import { escapeArg } from '@yume-chan/adb';
import { ToolError } from '#contract';

export type Command = readonly (string | number)[];

/** The adb server states a request's length in four hexadecimal digits. */
const MOST_BYTES = 60_000;

/** The only place where words become a line for the phone's shell. Each command runs if the one before succeeded. */
export function commandLine(...commands: Command[]): string {
  const line = commands.map((words) => words.map((word) => escapeArg(String(word))).join(' ')).join(' && ');
  if (line.includes('\0')) throw new ToolError('bad_params', 'Android takes no NUL character in a command.');
  if (Buffer.byteLength(line) > MOST_BYTES) {
    throw new ToolError('bad_params', `That is too long for Android, which takes commands of ${MOST_BYTES} bytes.`);
  }
  return line;
}
