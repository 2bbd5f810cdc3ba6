import { PassThrough, Readable } from 'node:stream';
import { now, type RequestRecord } from '../../model/log.js';
import { ByteReader } from '../adb/byte-reader.js';
import type { Android } from '../android.js';
import { FileError } from '../files.js';
import { Failure, linesOf, type Command, type Io } from './command.js';
import { COMMANDS } from './commands/index.js';
import { parseScript, ShellSyntaxError, type Pipeline, type Script, type Stage, type Word } from './syntax.js';

const SH = '/system/bin/sh';
const ENVIRONMENT = {
  HOME: '/',
  USER: 'shell',
  SHELL: SH,
  PATH: '/system/bin',
  TMPDIR: '/data/local/tmp',
  EXTERNAL_STORAGE: '/sdcard',
  $: '7001',
};

function reading(bytes: Buffer): ByteReader {
  return new ByteReader(Readable.from(bytes.length > 0 ? [bytes] : []));
}

/** One run of the phone's `sh`. Nothing that it is given ever reaches the computer's own shell. */
export class Shell {
  private status = 0;
  private exited = false;

  constructor(
    private readonly android: Android,
    private readonly variables = new Map(Object.entries(ENVIRONMENT)),
  ) {}

  async run(line: string, io: Io): Promise<number> {
    try {
      return await this.script(parseScript(line), io);
    } catch (error) {
      if (!(error instanceof ShellSyntaxError)) throw error;
      io.err(`${SH}: ${error.message}\n`);
      return 1;
    }
  }

  async runInput(io: Io): Promise<number> {
    for await (const line of linesOf(io.stdin)) {
      await this.run(line.replace(/\r$/, ''), { ...io, stdin: reading(Buffer.alloc(0)) });
      if (this.exited) break;
    }
    return this.status;
  }

  private subshell(): Shell {
    return new Shell(this.android, new Map(this.variables));
  }

  /** A job in the background outlives the connection, but its output is waited for as long as that is open. */
  private async script(script: Script, io: Io): Promise<number> {
    const jobs: Promise<unknown>[] = [];
    let skipping = false;
    for (const pipeline of script) {
      if (this.exited || io.signal.aborted) break;
      if (!skipping && pipeline.joint === '&') {
        const job = this.subshell().pipeline(pipeline, { ...io, signal: new AbortController().signal });
        const silenced = pipeline.stages.at(-1)?.redirections.some(({ descriptor }) => descriptor === 1);
        const settled = job.catch((error: unknown) => io.err(`${String(error)}\n`));
        if (!silenced) jobs.push(settled);
        this.status = 0;
      } else if (!skipping) {
        this.status = await this.pipeline(pipeline, io);
      }
      skipping = pipeline.joint === (this.status === 0 ? '||' : '&&');
    }
    await Promise.all(jobs);
    return this.status;
  }

  private async pipeline({ stages: [first, ...rest], joint }: Pipeline, io: Io): Promise<number> {
    if (!first) return 0;
    if (rest.length === 0) return this.stage(first, io);
    const pipe = new PassThrough();
    const readerGone = new AbortController();
    io.signal.addEventListener('abort', () => readerGone.abort(), { once: true });
    const out: Io['out'] = (data) => pipe.writable && pipe.write(data);
    const writer = this.subshell().stage(first, { ...io, out, signal: readerGone.signal });
    const reader = this.subshell().pipeline({ stages: rest, joint }, { ...io, stdin: new ByteReader(pipe) });
    const [, status] = await Promise.all([writer.finally(() => pipe.end()), reader.finally(() => readerGone.abort())]);
    return status;
  }

  private async stage({ words, redirections, group }: Stage, outer: Io): Promise<number> {
    const { files } = this.android;
    const io = { ...outer };
    const saving = new Map<string, Buffer[]>();
    for (const { descriptor, operator, target } of redirections) {
      const path = (await this.expand(target, outer)).join(' ');
      const side = descriptor === 2 ? 'err' : 'out';
      try {
        if (operator === '<') io.stdin = reading(path === '/dev/null' ? Buffer.alloc(0) : files.read(path));
        else if (operator === '>&') io[side] = path === '2' ? io.err : io.out;
        else if (path === '/dev/null') io[side] = () => undefined;
        else {
          const kept = (operator === '>>' && files.find(path)) || Buffer.alloc(0);
          const pieces = [kept];
          files.write(path, kept);
          saving.set(path, pieces);
          io[side] = (data) => pieces.push(Buffer.from(data));
        }
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        outer.err(`${SH}: can't ${operator === '<' ? 'open' : 'create'} ${path}: ${error.message}\n`);
        return 1;
      }
    }
    const status = await (group ? this.subshell().script(group, io) : this.simple(words, io));
    for (const [path, pieces] of saving) files.write(path, Buffer.concat(pieces));
    return status;
  }

  private async simple(words: Word[], io: Io): Promise<number> {
    const argv: string[] = [];
    for (const word of words) {
      const [start] = word;
      const name = argv.length === 0 && start && 'text' in start && !start.quoted && /^(\w+)=/.exec(start.text)?.[1];
      const fields = await this.expand(word, io);
      if (name) this.variables.set(name, fields.join(' ').slice(name.length + 1));
      else argv.push(...fields);
    }
    return argv.length > 0 ? this.execute(argv, io) : 0;
  }

  private async expand(word: Word, io: Io): Promise<string[]> {
    const fields: string[] = [];
    let open = false;
    const append = (text: string): void => {
      fields.push((open ? (fields.pop() ?? '') : '') + text);
      open = true;
    };
    for (const part of word) {
      if ('text' in part) {
        append(part.text);
        continue;
      }
      const value = 'script' in part ? await this.substitute(part.script, io) : this.lookUp(part.variable);
      if (part.quoted) append(value);
      for (const [index, piece] of part.quoted ? [] : value.split(/[ \t\n]+/).entries()) {
        if (index > 0) open = false;
        if (piece) append(piece);
      }
    }
    return fields;
  }

  private lookUp(name: string): string {
    return name === '?' ? String(this.status) : (this.variables.get(name) ?? '');
  }

  private async substitute(script: Script, io: Io): Promise<string> {
    let output = '';
    await this.subshell().script(script, { ...io, out: (data) => (output += data.toString()) });
    return output.replace(/\n+$/, '');
  }

  private builtIn(name: string): Command | undefined {
    if (name === 'exit') {
      return ({ args }) => {
        this.exited = true;
        return Number(args[0] ?? this.status) & 0xff;
      };
    }
    if (name === 'sh') {
      return (call) =>
        call.args[0] === '-c' ? this.subshell().run(call.args[1] ?? '', call) : this.subshell().runInput(call);
    }
    return ['exec', 'nohup', 'toybox'].includes(name) ? (call) => this.execute(call.args, call) : undefined;
  }

  private async execute(argv: string[], io: Io): Promise<number> {
    const { android } = this;
    const [path = '', ...args] = argv;
    const name = path.replace(/^\/system\/bin\//, '');
    const record: RequestRecord = { at: now(), method: 'SHELL', path: argv.join(' '), body: argv };
    android.phone.log.recordRequest(record);
    try {
      const command = this.builtIn(name) ?? COMMANDS.get(name);
      if (!command) throw new Failure(`${SH}: ${path}: inaccessible or not found`, 127);
      const outcome = await command({ ...io, android, args });
      if (Array.isArray(outcome) && outcome.length > 0) io.out(`${outcome.join('\n')}\n`);
      record.status = typeof outcome === 'number' ? outcome : 0;
    } catch (error) {
      if (!(error instanceof Failure || error instanceof FileError)) throw error;
      io.err(error instanceof Failure ? `${error.message}\n` : `${name}: ${args.at(-1)}: ${error.message}\n`);
      record.status = error instanceof Failure ? error.status : 1;
    }
    record.ms = now() - record.at;
    return record.status;
  }
}
