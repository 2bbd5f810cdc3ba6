import { z } from 'zod';
import { centre, type Point } from '../../model/geometry.js';
import { Stroke } from '../../model/stroke.js';
import { isTypable, KEYCODES, pressKeycode, typeText } from '../keys.js';
import { invalid } from './errors.js';
import type { Call, Routes } from './route.js';
import { W3C_ELEMENT } from './session.js';

/** ActionsTokenizer.java rounds every duration up to a multiple of this. */
const STEP_MS = 20;
const LONG_PRESS_MS = 600;
const W3C_KEYS: Partial<Record<string, number>> = {
  '\uE003': KEYCODES.DEL,
  '\uE004': KEYCODES.TAB,
  '\uE006': KEYCODES.ENTER,
  '\uE007': KEYCODES.ENTER,
  '\uE00C': KEYCODES.ESCAPE,
  '\uE00D': KEYCODES.SPACE,
  '\uE010': KEYCODES.MOVE_END,
  // W3CKeyCode.java takes this one for the phone's Home, not the keyboard's.
  '\uE011': KEYCODES.HOME,
  '\uE012': KEYCODES.DPAD_LEFT,
  '\uE014': KEYCODES.DPAD_RIGHT,
  '\uE017': KEYCODES.FORWARD_DEL,
};

const Reference = z.record(z.string(), z.string());
const Item = z.object({
  type: z.enum(['pause', 'pointerMove', 'pointerDown', 'pointerUp', 'keyDown', 'keyUp']),
  duration: z.number().nonnegative().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  origin: z.union([z.string(), Reference]).default('viewport'),
  value: z.string().min(1).optional(),
});
type Item = z.output<typeof Item>;

const Chain = z.object({ id: z.string(), type: z.enum(['pointer', 'key', 'none']), actions: z.array(Item) });
type Chain = z.output<typeof Chain>;

const Click = z.object({
  origin: Reference.optional(),
  offset: z.object({ x: z.number(), y: z.number() }).optional(),
  duration: z.number().nonnegative().optional(),
});

function idOf(origin: string | Record<string, string>): string {
  return typeof origin === 'string' ? origin : (origin[W3C_ELEMENT] ?? origin.ELEMENT ?? '');
}

function durationOf({ type, duration }: Item, { id }: Chain): number {
  if (duration === undefined) throw invalid(`Missing duration key for action item '${type}' of action with id '${id}'`);
  return Math.ceil(Math.trunc(duration) / STEP_MS) * STEP_MS;
}

function unplaced({ type }: Item, { id }: Chain): Error {
  return invalid(
    `Action item '${type}' of the action '${id}' should be preceded with at least one item having absolute coordinates`,
  );
}

/** In pixels. */
async function destination({ session }: Call, item: Item, chain: Chain, from: Point | undefined): Promise<Point> {
  const { x, y, origin } = item;
  if (origin === 'viewport') {
    if (x !== undefined && y !== undefined) return { x, y };
    throw invalid(`Both coordinates must be be set for action item '${item.type}' of action '${chain.id}'`);
  }
  const base = origin === 'pointer' ? from : centre((await session.element(idOf(origin))).node.bounds);
  if (!base) throw unplaced(item, chain);
  return { x: base.x + (x ?? 0), y: base.y + (y ?? 0) };
}

/** Unlike the standard, the server wants a duration on every move and pause, and time between two downs or ups. */
async function strokesOf(call: Call, chain: Chain): Promise<Stroke[]> {
  const strokes: Stroke[] = [];
  const lastAt = { pointerDown: -1, pointerUp: -1 };
  let position: Point | undefined;
  let down: Stroke | undefined;
  let t = 0;
  const sample = (point: Point): Point & { t: number } => ({ ...call.android.toPoints(point), t });
  for (const item of chain.actions) {
    const { type } = item;
    if (type === 'pause') {
      t += durationOf(item, chain);
    } else if (type === 'pointerMove') {
      if (position) down?.add(sample(position));
      t += durationOf(item, chain);
      position = await destination(call, item, chain, position);
      down?.add(sample(position));
    } else if (type === 'pointerDown' || type === 'pointerUp') {
      if (lastAt[type] === t || (down && type === 'pointerDown')) {
        throw invalid(
          `You cannot perform two or more '${type}' actions without a pause between them at ${t}ms in '${chain.id}' chain`,
        );
      }
      if (!position) throw unplaced(item, chain);
      lastAt[type] = t;
      if (down) strokes.push(down.add(sample(position)));
      down = type === 'pointerDown' ? new Stroke(sample(position)) : undefined;
    } else {
      throw invalid(`'${type}' is not supported for action type 'pointer' in action '${chain.id}'`);
    }
  }
  return strokes;
}

async function pressKeys({ android }: Call, { id, actions }: Chain): Promise<void> {
  for (const { type, value } of actions) {
    if (type !== 'keyDown') continue;
    if (value === undefined) throw invalid(`Missing value key for action item '${type}' of action with id '${id}'`);
    const [key = ''] = value;
    const code = W3C_KEYS[key];
    if (code !== undefined) await pressKeycode(android, code);
    else if (isTypable(key)) await typeText(android, key);
    else throw invalid(`KeyCharacterMap.getEvents is unable to synthesize KeyEvent sequence out of '${key}' key code.`);
  }
}

async function performActions(call: Call): Promise<void> {
  const { android } = call;
  const chains = z.object({ actions: z.array(Chain) }).parse(call.body).actions;
  const twin = chains.find(({ id }, index) => chains.findIndex((other) => other.id === id) < index);
  if (twin) throw invalid(`The action id '${twin.id}' has one one or more duplicates`);
  const strokes: Stroke[] = [];
  for (const chain of chains) if (chain.type === 'pointer') strokes.push(...(await strokesOf(call, chain)));
  await android.spend(android.profile.injectMs);
  if (strokes.length > 0) await android.touch(strokes);
  for (const chain of chains) if (chain.type === 'key') await pressKeys(call, chain);
}

/** An offset counts from the corner of the element, or of the screen. */
function pressing(strokes: (point: Point, duration?: number) => Stroke[]): Routes[string] {
  return async ({ android, session, body }) => {
    const { origin, offset, duration } = Click.parse(body);
    const bounds = origin && (await session.element(idOf(origin))).node.bounds;
    const point = offset
      ? { x: (bounds?.x ?? 0) + offset.x, y: (bounds?.y ?? 0) + offset.y }
      : bounds && centre(bounds);
    if (!point) throw invalid('Click offset coordinates must be provided if element is not set');
    await android.spend(android.profile.injectMs);
    await android.touch(strokes(android.toPoints(point), duration));
  };
}

export const gestureRoutes: Routes = {
  'POST /actions': performActions,
  'POST /appium/gestures/click': pressing((point) => [Stroke.press(point, 0)]),
  'POST /appium/gestures/long_click': pressing((point, ms = LONG_PRESS_MS) => [Stroke.press(point, ms)]),
  'POST /appium/gestures/double_click': pressing((point) => [Stroke.press(point, 0), Stroke.press(point, 0, 100)]),
};
