import { z } from 'zod';
import { centre, type Point } from '../../../model/geometry.js';
import { Stroke } from '../../../model/stroke.js';
import { TAP_MS } from '../../profiles.js';
import { WdaError } from '../errors.js';
import { inSession, type Call, type Route } from '../route.js';
import { strokesOf } from '../w3c-actions.js';

const Position = z.object({ x: z.number().optional(), y: z.number().optional() });
const Hold = z.object({ duration: z.number().nonnegative().default(0) });
const WheelTurn = z.object({
  order: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['next', 'previous'])),
  offset: z.number().positive().max(0.5).default(0.2),
  value: z.string().nullish(),
  maxAttempts: z.number().default(25),
});
const WHEEL_CHANGE_TIMEOUT_MS = 2000;

async function performActions({ wda, session, body }: Call): Promise<void> {
  const app = wda.activeApplication(session);
  const strokes = await strokesOf(body, (uuid) => wda.element(session, uuid));
  // Coordinates are resolved against the app's frame, which takes a snapshot.
  await wda.awaitResponsive(app);
  await wda.synthesize(strokes);
  await wda.awaitIdle(wda.settings.animationCoolOffTimeout, wda.profile.idleCheckMs);
}

/** `x` and `y` count from the corner of the element in the path, or of the app. */
async function aim({ wda, session, body, uuid }: Call): Promise<Point> {
  const { x, y } = Position.parse(body);
  const target = await (uuid ? wda.element(session, uuid) : wda.snapshot(wda.activeApplication(session), 0));
  if (x === undefined && y === undefined) return target.hitPoint;
  if (x === undefined || y === undefined)
    throw new WdaError('invalid argument', 'Both x and y coordinates must be provided');
  return { x: target.frame.x + x, y: target.frame.y + y };
}

function pressRoutes(name: string, strokes: (point: Point, body: unknown) => Stroke[]): Route[] {
  const handle = async (call: Call): Promise<void> => call.wda.gesture(strokes(await aim(call), call.body));
  return [inSession(`POST /wda/${name}`, handle), inSession(`POST /wda/element/:uuid/${name}`, handle)];
}

async function turnWheel({ wda, session, body, uuid }: Call): Promise<void> {
  let wheel = await wda.element(session, uuid);
  if (wheel.draft.type !== 'PickerWheel') {
    throw new WdaError(
      'invalid argument',
      `The element is expected to be a valid Picker Wheel control. '${wheel.type}' was given instead`,
    );
  }
  const { order, offset, value, maxAttempts } = WheelTurn.parse(body);
  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    const before = wheel.draft.value;
    const { x, y } = centre(wheel.frame);
    await wda.tap({ x, y: y + (order === 'next' ? offset : -offset) * wheel.frame.height });
    wheel = await wda.element(session, uuid);
    if (wheel.draft.value === before) {
      await wda.spend(WHEEL_CHANGE_TIMEOUT_MS);
      throw new WdaError('invalid element state', 'Picker wheel value has not been changed after 2 seconds timeout');
    }
    if (typeof value !== 'string' || wheel.draft.value === value) return;
  }
  throw new WdaError(
    'invalid element state',
    `Cannot select the expected picker wheel value '${value}' after ${maxAttempts} attempts`,
  );
}

export const gestureRoutes: Route[] = [
  inSession('POST /actions', performActions),
  ...pressRoutes('tap', (point) => [Stroke.press(point, TAP_MS)]),
  ...pressRoutes('doubleTap', (point) => [Stroke.press(point, TAP_MS), Stroke.press(point, TAP_MS, 3 * TAP_MS)]),
  ...pressRoutes('touchAndHold', (point, body) => [Stroke.press(point, Hold.parse(body).duration * 1000)]),
  inSession('POST /element/:uuid/click', async ({ wda, session, uuid }) =>
    wda.tap((await wda.element(session, uuid)).hitPoint),
  ),
  inSession('POST /wda/pickerwheel/:uuid/select', turnWheel),
];
