import type { Point } from '#contract';
import type { Gesture } from '../driver.js';

/** Long enough for every toolkit to see a press, and far short of a long press. */
const PRESS_MS = 40;
const BETWEEN_TAPS_MS = 80;
/** A finger that rests this long before it lifts has no speed left to fling a list with. */
const REST_MS = 150;
const DRAG_POINTS_PER_MS = 2;

export function tapAt(point: Point, count = 1): Gesture {
  const taps = Array.from({ length: count }, (_, index) => ({
    afterMs: index === 0 ? 0 : BETWEEN_TAPS_MS,
    start: point,
    moves: [{ to: point, ms: PRESS_MS }],
  }));
  return [taps];
}

export function holdAt(point: Point, ms: number): Gesture {
  return [[{ start: point, moves: [{ to: point, ms }] }]];
}

/** Lifts at full speed, so what it moves may glide on. */
export function swipeBetween(start: Point, end: Point, ms: number): Gesture {
  return [[{ start, moves: [{ to: end, ms }] }]];
}

/** Moves each finger, then rests before lifting. */
export function dragAlong(...paths: [Point, Point][]): Gesture {
  return paths.map(([start, end]) => {
    const ms = Math.max(REST_MS, Math.round(Math.hypot(end.x - start.x, end.y - start.y) / DRAG_POINTS_PER_MS));
    const moves = [
      { to: end, ms },
      { to: end, ms: REST_MS },
    ];
    return [{ start, moves }];
  });
}
