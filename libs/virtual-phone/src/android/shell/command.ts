import type { ByteReader } from '../adb/byte-reader.js';
import type { Android } from '../android.js';

export interface Io {
  stdin: ByteReader;
  out: (data: Buffer | string) => void;
  err: (data: Buffer | string) => void;
  /** Aborts when the client hangs up, or when the reader of a pipe has gone. */
  signal: AbortSignal;
}

export interface Invocation extends Io {
  android: Android;
  args: string[];
}

/** Returns its exit status, or the lines of a successful run. */
export type Command = (call: Invocation) => Outcome | Promise<Outcome>;
type Outcome = number | string[] | void;

/** Ends a command with a message on its standard error. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}

/** How a system service's shell command reports an exception. */
export function thrown(command: string, exception: string): Failure {
  const frame = '\tat com.android.modules.utils.BasicShellCommandHandler.exec(BasicShellCommandHandler.java:97)';
  return new Failure(`\nException occurred while executing '${command}':\njava.lang.${exception}\n${frame}`, 255);
}

/** A command whose first argument chooses what it does. */
export function subcommands(table: Record<string, Command>): Command {
  return (call) => {
    const [name = '', ...args] = call.args;
    const command = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!command) throw new Failure(`Unknown command: ${name}`, 255);
    return command({ ...call, args });
  };
}

export interface Arguments {
  flags: Set<string>;
  values: Map<string, string>;
  words: string[];
}

/** `valued` names the options that take the next word. With `clustered`, `-rf` is `-r -f`. */
export function readArguments(args: string[], valued: string[] = [], clustered = false): Arguments {
  const read: Arguments = { flags: new Set(), values: new Map(), words: [] };
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') read.words.push(...rest.splice(0));
    else if (valued.includes(word)) read.values.set(word, rest.shift() ?? '');
    else if (!/^-./.test(word)) read.words.push(word);
    else if (!clustered || word.startsWith('--')) read.flags.add(word);
    else if (valued.includes(word.slice(0, 2))) read.values.set(word.slice(0, 2), word.slice(2));
    else for (const letter of word.slice(1)) read.flags.add(`-${letter}`);
  }
  return read;
}

export async function* linesOf(reader: ByteReader): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = '';
  for (let chunk = await reader.some(); chunk; chunk = await reader.some()) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    yield* lines;
  }
  if (partial) yield partial;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}
