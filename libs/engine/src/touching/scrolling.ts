import type { Point, Rect } from '#contract';
import { centre, contains, type Element, intersect, type Role, sameElement, type Screen, type Scroller } from '#screen';
import type { Gesture } from '../driver.js';
import type { Hands } from '../phone.js';
import { touching } from '../policy/intents.js';
import { dragAlong } from './gestures.js';

/** A shorter drag could pass for a tap. */
const SHORTEST_DRAG = 30;
/** How much of a viewport one drag may cross. The rest keeps the finger off the edges, where the system listens. */
const LONGEST_DRAG_SHARE = 0.84;
/** Where across the viewport a drag may run, in order of preference. */
const LANES = [0.5, 0.3, 0.7, 0.12, 0.88, 0.03];

/** A sideways drag that begins nearer than this to a side of the screen may be the system's gesture for back. */
const BACK_GESTURE_WIDTH = 48;
const DRAGGABLE: Role[] = ['slider', 'picker', 'switch'];
/** The bar or button around a pinned text reaches about this far past it. */
const PINNED_MARGIN = 14;

export type Axis = Scroller['axis'];
export type OpenScroller = Scroller & { viewport: Rect };

export function isOpen(scroller: Scroller): scroller is OpenScroller {
  return scroller.viewport !== undefined;
}

export function span(rect: Rect, axis: Axis): { start: number; length: number } {
  return axis === 'vertical' ? { start: rect.y, length: rect.height } : { start: rect.x, length: rect.width };
}

function pointIn(viewport: Rect, axis: Axis, along: number, lane: number): Point {
  if (axis === 'vertical') return { x: viewport.x + viewport.width * lane, y: along };
  return { x: along, y: viewport.y + viewport.height * lane };
}

/** What would take a drag for itself instead of passing it to the list. */
function dragTakers(screen: Screen, scroller: OpenScroller): Rect[] {
  const area = scroller.frame.width * scroller.frame.height;
  const inner = screen.scrollers.filter(
    ({ axis, frame, viewport }) => viewport && axis === scroller.axis && frame.width * frame.height < area,
  );
  const controls = screen.elements.filter(({ role, sight }) => sight === 'visible' && DRAGGABLE.includes(role));
  return [...inner, ...controls].map(({ frame }) => frame);
}

function clearOfSides({ size }: Screen, axis: Axis, from: number): number {
  return axis === 'vertical' ? from : Math.min(Math.max(from, BACK_GESTURE_WIDTH), size.width - BACK_GESTURE_WIDTH);
}

/** Moves a drag's start inwards until it is clear of what is pinned over the list, such as a header. */
function clearOfPinned(screen: Screen, { viewport, axis }: OpenScroller, from: number): number {
  const pinned = screen.elements
    .filter(
      ({ sight, scrollers, frame }) => sight === 'visible' && scrollers.length === 0 && intersect(frame, viewport),
    )
    .map(({ frame }) => span(frame, axis));
  const isClear = (along: number): boolean =>
    pinned.every(({ start, length }) => along < start - PINNED_MARGIN || along > start + length + PINNED_MARGIN);
  const { start, length } = span(viewport, axis);
  const middle = start + length / 2;
  for (let along = from; Math.abs(along - middle) > PINNED_MARGIN; along += Math.sign(middle - along) * PINNED_MARGIN) {
    if (isClear(along)) return along;
  }
  return isClear(middle) ? middle : from;
}

/**
 * Drags a list so that `distance` points of what comes after (before, if negative) come into view, as far as one
 * drag goes, and says how far the finger went.
 */
export async function dragList(
  hands: Hands,
  screen: Screen,
  scroller: OpenScroller,
  distance: number,
): Promise<number> {
  const { viewport, axis } = scroller;
  const { start, length } = span(viewport, axis);
  const reach = Math.max(SHORTEST_DRAG, Math.min(Math.abs(distance), length * LONGEST_DRAG_SHARE));
  const heading = Math.sign(distance);
  const to = start + length / 2 - (heading * reach) / 2;
  const from = clearOfPinned(screen, scroller, clearOfSides(screen, axis, to + heading * reach));
  const travel = heading * Math.max(SHORTEST_DRAG, Math.abs(from - to));

  const takers = dragTakers(screen, scroller);
  const isFree = (lane: number): boolean => !takers.some((rect) => contains(rect, pointIn(viewport, axis, from, lane)));
  const dragIn = (lane: number): Gesture =>
    dragAlong([pointIn(viewport, axis, from, lane), pointIn(viewport, axis, from - travel, lane)]);
  const isHarmless = (lane: number): boolean => !hands.phone.gate.concernOf(screen, touching(dragIn(lane)));
  const gesture = dragIn(LANES.find((lane) => isFree(lane) && isHarmless(lane)) ?? LANES.find(isHarmless) ?? 0.5);
  await hands.actOn(screen, (driver) => driver.touch(gesture));
  hands.phone.trail.note(screen, axis, travel);
  return Math.abs(travel);
}

/** The drag that would bring an element towards the middle of a list that holds it, outermost list first. */
export function dragTowards(element: Element): { scroller: OpenScroller; distance: number } | undefined {
  const middle = centre(element.frame);
  const drags = element.scrollers.filter(isOpen).map((scroller) => {
    const { start, length } = span(scroller.viewport, scroller.axis);
    const distance = (scroller.axis === 'vertical' ? middle.y : middle.x) - (start + length / 2);
    return { scroller, distance, isOutside: Math.abs(distance) > length / 2 };
  });
  return (
    drags.findLast(({ isOutside }) => isOutside) ?? drags.findLast(({ distance }) => Math.abs(distance) > SHORTEST_DRAG)
  );
}

/** How far the content moved between two screens, if they have a moved element in common. */
export function shiftBetween(before: Screen, after: Screen, axis: Axis): number | undefined {
  const inSight = before.elements.filter(({ sight, scrollers }) => sight === 'visible' && scrollers.length > 0);
  const shifts = [...inSight.slice(0, 3), ...inSight.slice(-3)].flatMap((element) => {
    const now = sameElement(element, before, after);
    const [from, to] = [span(element.frame, axis), now && span(now.frame, axis)];
    // Android cuts a frame to its list, so one that changed its length has moved further than it shows.
    return to && Math.abs(to.length - from.length) < 1 ? [Math.abs(to.start - from.start)] : [];
  });
  return shifts.some((shift) => shift > 0) ? Math.max(...shifts) : undefined;
}

/** Whether a list shows what it showed before, in the same places. A clock or a counter in it may have changed. */
export function staysPut(before: Screen, after: Screen, { viewport, axis }: OpenScroller): boolean {
  const placesIn = ({ elements }: Screen): string[] =>
    elements
      .filter(({ sight, frame }) => sight === 'visible' && intersect(frame, viewport))
      .map(({ texts, id, frame }) => JSON.stringify([texts, id, span(frame, axis).start]));
  const [earlier, now] = [placesIn(before), new Set(placesIn(after))];
  const kept = earlier.filter((place) => now.has(place)).length;
  return kept > earlier.length / 2 && now.size <= earlier.length && shiftBetween(before, after, axis) === undefined;
}
