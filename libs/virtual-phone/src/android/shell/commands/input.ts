import type { Point } from '../../../model/geometry.js';
import { now } from '../../../model/log.js';
import { Stroke } from '../../../model/stroke.js';
import { isTypable, keycodeOf, KEYCODES, META_CTRL, pressKeycode, typeText } from '../../keys.js';
import { readArguments, subcommands, thrown, type Command, type Invocation } from '../command.js';

const SOURCES = ['touchscreen', 'keyboard', 'mouse', 'touchpad', 'stylus', 'dpad'];
const SWIPE_MS = 300;
const LONG_PRESS_MS = 400;

function numberAt(name: string, args: string[], index: number): number {
  const word = args[index];
  if (word === undefined)
    throw thrown(name, `IllegalArgumentException: Argument expected after "${args.at(-1) ?? name}"`);
  if (!/^-?\d+(\.\d*)?$/.test(word)) throw thrown(name, `NumberFormatException: For input string: "${word}"`);
  return Number(word);
}

function pointAt(name: string, { android, args }: Invocation, index: number): Point {
  return android.toPoints({ x: numberAt(name, args, index), y: numberAt(name, args, index + 1) });
}

/** The finger moves evenly and lifts while moving, so that a swipe always flings. */
function dragging(name: string, holdMs: number): Command {
  return (call) => {
    const { android, args } = call;
    const [from, to] = [pointAt(name, call, 0), pointAt(name, call, 2)];
    if (args[4]?.includes('.')) throw thrown(name, `NumberFormatException: For input string: "${args[4]}"`);
    const asked = args.length > 4 ? numberAt(name, args, 4) : -1;
    return android.touch([Stroke.press(from, holdMs).add({ ...to, t: holdMs + (asked < 0 ? SWIPE_MS : asked) })]);
  };
}

/** The touch is played when the finger lifts. */
const motionevent: Command = async (call) => {
  const { android } = call;
  const { stored } = android;
  const action = call.args[0]?.toUpperCase() ?? '';
  if (!['DOWN', 'MOVE', 'UP', 'CANCEL'].includes(action)) {
    throw thrown('motionevent', `IllegalArgumentException: Unknown action: ${action}`);
  }
  const sample = { ...pointAt('motionevent', call, 1), t: now() };
  const finger = action === 'DOWN' ? new Stroke(sample) : stored.finger?.add(sample);
  stored.finger = action === 'DOWN' || action === 'MOVE' ? finger : undefined;
  if (action !== 'UP' || !finger) return;
  const stroke = new Stroke({ ...finger.first, t: 0 });
  for (const { x, y, t } of finger.samples) stroke.add({ x, y, t: t - finger.first.t });
  await android.touch([stroke]);
};

/** Only the first argument is typed, `%s` always means a space, and one character without a key spoils it all. */
const text: Command = ({ android, args: [words] }) => {
  if (words === undefined) throw thrown('text', 'IllegalArgumentException: Argument expected after "text"');
  if (!isTypable(words)) throw thrown('text', 'NullPointerException: Attempt to get length of null array');
  return typeText(android, words.replaceAll('%s', ' '));
};

const commands = subcommands({
  text,
  motionevent,
  tap: (call) => call.android.touch([Stroke.press(pointAt('tap', call, 0), 0)]),
  swipe: dragging('swipe', 0),
  draganddrop: dragging('draganddrop', LONG_PRESS_MS),
  keyevent: async ({ android, args }) => {
    for (const word of readArguments(args).words) await pressKeycode(android, keycodeOf(word));
  },
  keycombination: ({ android, args }) => {
    const codes = readArguments(args, ['-t']).words.map(keycodeOf);
    return pressKeycode(android, codes.at(-1) ?? 0, codes.includes(KEYCODES.CTRL_LEFT) ? META_CTRL : 0);
  },
});

export const input: Command = async (call) => {
  const args = call.args.slice(SOURCES.includes(call.args[0] ?? '') ? 1 : 0);
  await call.android.spend(call.android.profile.inputMs);
  return commands({ ...call, args: args[0] === '-d' ? args.slice(2) : args });
};
