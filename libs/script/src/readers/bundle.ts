import { createHash } from 'node:crypto';
import { dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { LIMITS, type Part, ToolError } from '#contract';
import { checkJavaScript } from '../maestro/javascript/checking.js';
import { type Document, type Problem, quoted, UnreadableFile } from './document.js';
import { decode, readFile } from './file.js';
import type { Place } from './mistakes.js';

/** Gives a file's bytes, up to one past `limit`. @throws ToolError whose message is why not, such as "no such file" */
export type Open = (file: string, limit: number) => Uint8Array;

/** A picture that must be among the project's uploads before the script runs. */
export interface Media {
  name: string;
  file: string;
}

type ReadPart = (document: Document, problems: Problem[]) => Part | undefined;

const PICTURE_ENDINGS = ['.png', '.jpg', '.jpeg', '.heic'];

/** Gathers the files that one script names. Each is read once, however often it is named. */
export class Bundle {
  readonly parts = new Map<string, Part>();
  readonly sources = new Map<string, string>();
  readonly media: Media[] = [];
  private readonly opened = new Set<string>();
  /** The files that are being read, outermost first. */
  private readonly chain: string[];

  constructor(
    file: string,
    private readonly open: Open,
  ) {
    this.chain = [file];
  }

  /** Each of these three answers the name under which the script carries the file. */
  include(place: Place, given: string, readPart: ReadPart): string {
    const file = this.pathOf(given);
    const start = this.chain.findIndex((outer) => resolve(outer) === resolve(file));
    if (start >= 0) place.refuse(`These files include one another: ${[...this.chain.slice(start), file].join(' > ')}.`);
    else if (this.chain.length > LIMITS.stepDepth) place.refuse(`Files are included over ${LIMITS.stepDepth} deep.`);
    else {
      this.once(place, given, (bytes) => {
        this.chain.push(file);
        const { value, problems } = readFile(file, bytes, readPart);
        this.chain.pop();
        if (value) this.parts.set(file, value);
        return problems;
      });
    }
    return file;
  }

  javaScript(place: Place, given: string): string {
    const file = this.pathOf(given);
    this.once(place, given, (bytes) => {
      try {
        const source = decode(bytes);
        checkJavaScript(source);
        this.sources.set(file, source);
        return [];
      } catch (error) {
        if (error instanceof UnreadableFile) return [error];
        throw error;
      }
    });
    return file;
  }

  /** It is named for its content, so that two suites' `photo.png` never cross. */
  picture(place: Place, given: string): string {
    const ending = extname(given).toLowerCase();
    if (!PICTURE_ENDINGS.includes(ending)) place.refuse(`${quoted(given)} is not a JPEG, PNG or HEIC picture.`);
    const bytes = PICTURE_ENDINGS.includes(ending) ? this.bytesOf(place, given, LIMITS.mediaBytes) : undefined;
    if (!bytes) return 'missing';
    if (bytes.length > LIMITS.mediaBytes) place.refuse(`${quoted(given)} is over ${LIMITS.mediaBytes / 2 ** 20} MB.`);
    const name = `flow-${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}${ending}`;
    this.media.push({ name, file: this.pathOf(given) });
    return name;
  }

  private pathOf(given: string): string {
    const path = given.replaceAll('\\', '/');
    return isAbsolute(path) ? path : join(dirname(this.chain.at(-1) ?? ''), path);
  }

  private once(place: Place, given: string, read: (bytes: Uint8Array) => Problem[]): void {
    const file = this.pathOf(given);
    if (this.opened.has(file)) return;
    const bytes = this.bytesOf(place, given, LIMITS.scriptFileBytes);
    for (const { line, message } of bytes ? read(bytes) : []) place.called(`${file}:${line}`).refuse(message);
  }

  private bytesOf(place: Place, given: string, limit: number): Uint8Array | undefined {
    const file = this.pathOf(given);
    if (this.opened.size >= LIMITS.filesPerScript) {
      return place.refuse(`A script may name at most ${LIMITS.filesPerScript} files.`);
    }
    this.opened.add(file);
    try {
      return this.open(file, limit);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return place.refuse(`The file ${quoted(given)} cannot be read: ${error.message}.`);
    }
  }
}
