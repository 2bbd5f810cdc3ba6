import type { Direction, Point, Rect, Target, ToolArgs, TouchOptions } from '#contract';
import { centre, intersect, type Screen } from '#screen';
import type { Hands } from '../phone.js';
import { wouldAct } from '../policy/dry-run.js';
import { touching } from '../policy/intents.js';
import { clearScreen } from '../touching/finding.js';
import { dragAlong, swipeBetween } from '../touching/gestures.js';
import { describePoint, reachPosition, toPoint } from '../touching/position.js';
import { reach } from '../touching/reaching.js';
import type { Handler } from './handler.js';

/** The system takes gestures that begin near the edges of the screen. */
const EDGE_SHARE = 0.15;
/** A shorter swipe could pass for a tap. */
const SHORTEST_SWIPE = 120;
const HEADINGS: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

interface Surface {
  screen: Screen;
  area: Rect;
  name: string;
}

function innerScreen({ size, keyboard }: Screen): Rect {
  const [x, y] = [size.width * EDGE_SHARE, size.height * EDGE_SHARE];
  return { x, y, width: size.width - 2 * x, height: Math.min(size.height - y, keyboard?.frame.y ?? Infinity) - y };
}

/** What a gesture is made across: the target, or the screen. */
async function surface(hands: Hands, target: Target | undefined, options: TouchOptions): Promise<Surface> {
  if (!target) {
    const screen = await clearScreen(hands);
    hands.checkTouchable(screen);
    return { screen, area: innerScreen(screen), name: 'the screen' };
  }
  const { screen, element, point, name } = await reach(hands, target, options);
  const onElement = target.x === undefined && element && intersect(element.frame, innerScreen(screen));
  return { screen, name, area: onElement || { ...point, width: 0, height: 0 } };
}

function clampTo({ size }: Screen, { x, y }: Point): Point {
  return { x: Math.min(Math.max(1, x), size.width - 1), y: Math.min(Math.max(1, y), size.height - 1) };
}

async function swipePath(
  hands: Hands,
  args: ToolArgs<'swipe'>,
): Promise<{ screen: Screen; from: Point; to: Point; how: string }> {
  if (!args.direction) {
    const { screen, point: from } = await reachPosition(hands, args.x0 ?? 0, args.y0 ?? 0, args.force);
    const to = toPoint(args.x1 ?? 0, args.y1 ?? 0, screen.size);
    return { screen, from, to, how: `from ${describePoint(from)} to ${describePoint(to)}` };
  }
  const { screen, area, name } = await surface(hands, args.target, args);
  const heading = HEADINGS[args.direction];
  const extent = 0.8 * (heading.x === 0 ? area.height : area.width);
  const length = Math.max(SHORTEST_SWIPE, extent);
  const middle = centre(area);
  const from = { x: middle.x - (heading.x * extent) / 2, y: middle.y - (heading.y * extent) / 2 };
  const to = clampTo(screen, { x: from.x + heading.x * length, y: from.y + heading.y * length });
  return { screen, from, to, how: `${args.direction} on ${name}` };
}

export const swipe: Handler<'swipe'> = async (hands, args) => {
  const { screen, from, to, how } = await swipePath(hands, args);
  const gesture = swipeBetween(from, to, args.seconds * 1000);
  if (args.dry_run) return wouldAct(hands, screen, touching(gesture), `swipe ${how}`);
  await hands.actOn(screen, (driver) => driver.touch(gesture));
  return { acted: `Swiped ${how}.` };
};

export const pinch: Handler<'pinch'> = async (hands, args) => {
  const { screen, area, name } = await surface(hands, args.target, args);
  const middle = centre(area);
  const widest = Math.max(area.width, SHORTEST_SWIPE) / 2;
  const [from, to] = args.scale > 1 ? [widest / args.scale, widest] : [widest, widest * args.scale];
  const finger = (side: number): [Point, Point] => [
    clampTo(screen, { ...middle, x: middle.x + side * from }),
    clampTo(screen, { ...middle, x: middle.x + side * to }),
  ];
  const gesture = dragAlong(finger(-1), finger(1));
  if (args.dry_run) return wouldAct(hands, screen, touching(gesture), `pinch ${name}`);
  await hands.actOn(screen, (driver) => driver.touch(gesture));
  return { acted: `Pinched ${name} by ${args.scale}.` };
};
