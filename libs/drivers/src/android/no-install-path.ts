import { type Point, ToolError } from '#contract';
import { type App, DeviceFault, type Gesture, type Stroke } from '#engine';
import { quote } from '#screen';
import { durationOf } from '../w3c-actions.js';
import type { Command } from './adb/command-line.js';
import { refusal } from './adb/shell.js';
import { launcherActivities } from './apps/launching.js';
import { inPieces, isTypeable, KEYCODES } from './keys.js';
import type { Path, Source } from './path.js';
import { SERVER_APP } from './resident/installing.js';
import type { System } from './system.js';

const DUMP_FILE = '/data/local/tmp/tapyard-screen.xml';
/** `uiautomator dump` alone waits ten seconds for the screen to stand still. */
const DUMP_EXTRA_MS = 10_000;
const NO_TREE = '<hierarchy></hierarchy>';
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const LONGEST_TAP_MS = 100;
/** `input swipe` cannot rest before it lifts. At this speed a list glides on by only a few points. */
const GENTLE_POINTS_PER_MS = 0.3;
const CHARACTERS_AT_ONCE = { fast: 200, careful: 4 };
const KEYS_AT_ONCE = 200;
const MS_PER_KEY = 100;
/** Parts of an app's id that are no part of its name. */
const FILLER = /^(android|app|apps|mobile|client|main|debug|dev|beta|release)$/;

/** The shell has no way to an app's label, so its id stands in: com.android.settings is Settings. */
function nameFrom(id: string): string {
  const word = id.split('.').findLast((part, index) => index > 0 && !FILLER.test(part)) ?? id;
  return word.charAt(0).toUpperCase() + word.slice(1);
}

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
  ) {}

  async source(): Promise<Source> {
    const dumping = this.lastDump.then(() => this.dump());
    this.lastDump = dumping.catch(() => undefined);
    const source = await dumping;
    return { ...source, keyboard: (await this.system.windows()).keyboard };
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
    if (!isTypeable(text)) throw this.lacking('Text beyond plain ASCII', 'Nothing of it was typed.');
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

  async erase(count: number): Promise<void> {
    for (const keys of inPieces(Array<number>(count).fill(KEYCODES.delete), KEYS_AT_ONCE)) {
      await this.input([['input', 'keyevent', ...keys]], keys.length * MS_PER_KEY);
    }
  }

  clearFocusedField(): Promise<boolean> {
    return Promise.resolve(false);
  }

  async apps(): Promise<App[]> {
    return [...(await launcherActivities(this.system.shell)).keys()].map((id) => ({ id, name: nameFrom(id) }));
  }

  readClipboard(): Promise<string> {
    return Promise.reject(this.lacking('The clipboard', 'Paste into a field and look at it.'));
  }

  writeClipboard(): Promise<void> {
    return Promise.reject(this.lacking('The clipboard', 'Use type_text.'));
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
