import { PassThrough, type Duplex } from 'node:stream';
import type { Android } from '../android.js';
import type { Io } from '../shell/command.js';
import { Shell } from '../shell/shell.js';
import { ByteReader } from './byte-reader.js';
import { serveSync } from './sync.js';

type Service = (stream: Duplex) => unknown;

/** The kinds of frame in shell_protocol.h. */
const FRAME = { stdin: 0, stdout: 1, stderr: 2, exit: 3, closeStdin: 4 };
/** Every client's buffer holds a frame of this size. */
const FRAME_BYTES = 32 * 1024;
const MAX_INPUT_FRAME = 1024 * 1024;

function writeTo(stream: Duplex, bytes: Buffer | string): void {
  if (stream.writable) stream.write(bytes);
}

function writeFrames(stream: Duplex, kind: number, data: Buffer | string): void {
  const bytes = Buffer.from(data);
  const parts: Buffer[] = [];
  for (let start = 0; start < bytes.length; start += FRAME_BYTES) {
    const piece = bytes.subarray(start, start + FRAME_BYTES);
    const header = Buffer.from([kind, 0, 0, 0, 0]);
    header.writeUInt32LE(piece.length, 1);
    parts.push(header, piece);
  }
  writeTo(stream, Buffer.concat(parts));
}

async function unframeInput(stream: Duplex, stdin: PassThrough): Promise<void> {
  const reader = new ByteReader(stream);
  for (let header = await reader.exactly(5); header; header = await reader.exactly(5)) {
    const length = header.readUInt32LE(1);
    if (header[0] === FRAME.closeStdin || length > MAX_INPUT_FRAME) break;
    const data = await reader.upTo(length);
    if (header[0] === FRAME.stdin) stdin.write(data);
  }
  stdin.end();
}

/** Runs a command line, or with none the lines of the input. False if the reply is to be lost. */
async function run(android: Android, line: string, stream: Duplex, io: Omit<Io, 'signal'>): Promise<number | false> {
  const { log, faults } = android.phone;
  const hangUp = new AbortController();
  stream.once('close', () => hangUp.abort());
  const inputsBefore = log.inputs;
  const shell = new Shell(android);
  const whole = { ...io, signal: hangUp.signal };
  const status = await (line ? shell.run(line, whole) : shell.runInput(whole));
  return !faults.takesReply(line, log.inputs > inputsBefore) && status;
}

/** A terminal merges both outputs and turns each newline into two characters, even inside a picture. */
function throughTerminal(write: Io['out']): Pick<Io, 'out' | 'err'> {
  const out: Io['out'] = (data) => {
    write(Buffer.from(Buffer.from(data).toString('latin1').replaceAll('\n', '\r\n'), 'latin1'));
  };
  return { out, err: out };
}

async function shellV2(android: Android, line: string, terminal: boolean, stream: Duplex): Promise<void> {
  const stdin = new PassThrough();
  void unframeInput(stream, stdin);
  const out: Io['out'] = (data) => writeFrames(stream, FRAME.stdout, data);
  const err: Io['err'] = (data) => writeFrames(stream, FRAME.stderr, data);
  const outputs = terminal ? throughTerminal(out) : { out, err };
  const status = await run(android, line, stream, { stdin: new ByteReader(stdin), ...outputs });
  if (status !== false) writeFrames(stream, FRAME.exit, Buffer.from([status]));
  stream.end();
}

/** Without the shell protocol both outputs are one, and the exit status is lost. */
async function plainShell(android: Android, line: string, terminal: boolean, stream: Duplex): Promise<void> {
  const out: Io['out'] = (data) => writeTo(stream, data);
  const outputs = terminal ? throughTerminal(out) : { out, err: out };
  await run(android, line, stream, { stdin: new ByteReader(stream), ...outputs });
  stream.end();
}

/** Undefined for a service that adbd refuses to open, such as a port on which nothing listens. */
export function findService(android: Android, name: string): Service | undefined {
  const [, kind, optionList = '', argument = ''] = /^(\w+)((?:,[^:]*)?):(.*)$/s.exec(name) ?? [];
  const options = optionList.split(',');
  const terminal = options.includes('pty') || (!argument && !options.includes('raw'));
  switch (kind) {
    case 'shell':
      return (stream) => (options.includes('v2') ? shellV2 : plainShell)(android, argument, terminal, stream);
    case 'exec':
      return (stream) => plainShell(android, argument, false, stream);
    case 'sync':
      return (stream) => serveSync(android.files, stream);
    case 'tcp':
      return android.runner?.listenerOn(Number(argument));
    case 'reboot':
      return (stream) => stream.once('close', () => android.phone.faults.reboot()).end();
    default:
      return undefined;
  }
}
