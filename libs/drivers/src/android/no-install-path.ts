import { type Point, ToolError } from '#contract';
import { DeviceFault, type Gesture, type Stroke } from '#engine';
import { type Element, quote } from '#screen';
import { durationOf } from '../w3c-actions.js';
import type { Command } from './adb/command-line.js';
import { refusal } from './adb/shell.js';
import { inPieces, isTypeable, KEYCODES } from './keys.js';
import { NO_TREE, type Path, type Source } from './path.js';
import { SERVER_APP } from './resident/installing.js';
import type { System } from './system.js';

const DUMP_FILE = '/data/local/tmp/tapyard-screen.xml';
/** `uiautomator dump` alone waits ten seconds for the screen to stand still. */
const DUMP_EXTRA_MS = 10_000;
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const LONGEST_TAP_MS = 100;
/** `input swipe` cannot rest before it lifts. At this speed a list glides on by only a few points. */
const GENTLE_POINTS_PER_MS = 0.3;
const CHARACTERS_AT_ONCE = { fast: 200, careful: 4 };
const KEYS_AT_ONCE = 200;
const MS_PER_KEY = 100;

function commandFor({ start, moves }: Stroke, scale: number): Command {
  const at = ({ x, y }: Point): number[] => [Math.round(x), Math.round(y)];
  const end = moves.at(-1)?.to ?? start;
  const distance = Math.hypot(end.x - start.x, end.y - start.y) / scale;
  const ms = moves.reduce((sum, move) => sum + move.ms, 0);
  if (distance === 0 && ms <= LONGEST_TAP_MS) return ['input', 'tap', ...at(start)];
  const rests = moves.length > 1;
  return [
    'input',
    'swipe',
    ...at(start),
    ...at(end),
    Math.round(Math.max(ms, rests ? distance / GENTLE_POINTS_PER_MS : 0)),
  ];
}

/** Drives a phone with the commands that every Android has. */
export class NoInstallPath implements Path {
  /** Android allows one UiAutomation client at a time. */
  private lastDump: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly system: System,
    private readonly whyNoServer: () => string,
    private readonly focusedField: () => Promise<Element | undefined>,
  ) {}

  async source(): Promise<Source> {
    const dumping = this.lastDump.then(() => this.dump());
    this.lastDump = dumping.catch(() => undefined);
    const source = await dumping;
    return { ...source, overlays: await this.system.windows() };
  }

  async screenshot(): Promise<Buffer> {
    const outcome = await this.system.shell.run([['screencap', '-p']], { acts: false });
    // A phone with several displays prints a warning first.
    const start = outcome.stdout.indexOf(PNG_SIGNATURE);
    if (start < 0) throw refusal(outcome.text || 'It gave no picture. The app may forbid screenshots.');
    return outcome.stdout.subarray(start);
  }

  async touch(gesture: Gesture, scale: number): Promise<void> {
    const [strokes = [], ...otherFingers] = gesture;
    if (otherFingers.length > 0) throw this.lacking('A gesture of two fingers', 'Try a double tap, or a zoom button.');
    // Before Android 12, each `input` starts a Java runtime, which takes longer than a double tap may.
    if (strokes.length > 1 && this.system.api < 31) throw this.lacking('A double tap', 'Single taps work.');
    await this.input(
      strokes.map((stroke) => commandFor(stroke, scale)),
      durationOf(gesture),
    );
  }

  press(keycode: number): Promise<void> {
    return this.input([['input', 'keyevent', keycode]]);
  }

  async type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    if (!isTypeable(text)) throw this.lacking('Text beyond plain ASCII', 'Unaccented letters, digits and signs work.');
    // `input text` turns %s into a space and has no escape for it, so the two characters go in separate commands.
    for (const part of text.split(/(\n)|(?<=%)(?=s)/).filter(Boolean)) {
      if (part === '\n') await this.press(KEYCODES.enter);
      else {
        for (const piece of inPieces([...part], CHARACTERS_AT_ONCE[pace])) {
          await this.input([['input', 'text', piece.join('')]], piece.length * MS_PER_KEY);
        }
      }
    }
  }

  erase(count: number): Promise<void> {
    return this.repeat(KEYCODES.delete, count);
  }

  /** The tree does not say where the caret is, so this deletes on both sides of it. */
  async clearFocusedField(): Promise<boolean> {
    const field = await this.focusedField();
    const count = field?.value?.length ?? 0;
    await this.repeat(KEYCODES.forwardDelete, count);
    await this.repeat(KEYCODES.delete, count);
    return field !== undefined;
  }

  readClipboard(): Promise<string> {
    return Promise.reject(this.lacking('The clipboard', 'Paste into a field and look at it.'));
  }

  writeClipboard(): Promise<void> {
    return Promise.reject(this.lacking('The clipboard', 'Use type_text.'));
  }

  private async repeat(keycode: number, count: number): Promise<void> {
    for (const keys of inPieces(Array<number>(count).fill(keycode), KEYS_AT_ONCE)) {
      await this.input([['input', 'keyevent', ...keys]], keys.length * MS_PER_KEY);
    }
  }

  private async input(commands: Command[], extraMs = 0): Promise<void> {
    const { code, text } = await this.system.shell.run(commands, { acts: true, extraMs });
    if (code !== 0) throw refusal(text);
  }

  /** A dump that fails exits with 0 and leaves the last file as it was, so that file goes first. */
  private async dump(isRepeat = false): Promise<Source> {
    const { shell } = this.system;
    const remove = ['rm', '-f', DUMP_FILE];
    const commands = [remove, ['uiautomator', 'dump', DUMP_FILE], ['cat', DUMP_FILE], remove];
    const { text } = await shell.run(commands, { acts: false, extraMs: DUMP_EXTRA_MS });
    if (text.includes('<hierarchy')) return { xml: text };
    if (text.includes('could not get idle state')) return { xml: NO_TREE, isWithheld: true };
    if (text.includes('null root node')) return { xml: NO_TREE };
    if (isRepeat) {
      const hint = 'Stop any other tool that automates the phone.';
      throw new DeviceFault('not_answering', `The phone gives no tree: ${quote(text)}. ${hint}`);
    }
    // It is killed when another client is registered, which is usually a server left over from the resident path.
    await shell.act('am', 'force-stop', SERVER_APP);
    return this.dump(true);
  }

  private lacking(what: string, instead: string): ToolError {
    const why = `needs the UiAutomator2 server, which this phone goes without: ${this.whyNoServer()}`;
    return new ToolError('unsupported', `${what} ${why} ${instead}`);
  }
}
