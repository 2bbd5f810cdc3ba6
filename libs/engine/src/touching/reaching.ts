import { type Point, type Target, ToolError, type TouchOptions } from '#contract';
import { centre, contains, type Element, elementAt, type Role, sameElement, type Screen } from '#screen';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { QUIET_MS } from '../seeing/stillness.js';
import { find, type Found, withoutBanner } from './finding.js';
import { closeKeyboard, touchBesideKeyboard } from './keyboard.js';
import { describePoint, reachPictureItem, reachPosition } from './position.js';
import { nameOf, notActionable } from './refusals.js';
import { dragList, dragTowards } from './scrolling.js';

/** Where to put the finger, and what is there. */
export interface Reached {
  screen: Screen;
  point: Point;
  element?: Element;
  /** How an answer names it. */
  name: string;
}

type Remedy = (hands: Hands, found: Found) => Promise<boolean>;

const scrollTowards: Remedy = async (hands, { screen, element }) => {
  const drag = dragTowards(element);
  if (drag) await dragList(hands, screen, drag.scroller, drag.distance);
  return drag !== undefined;
};
const closeCoveringKeyboard: Remedy = (hands, { screen }) => closeKeyboard(hands, screen);
const coaxKeyboard: Remedy = (hands, { screen }) => touchBesideKeyboard(hands, screen);

/** What a person would try, in order, to get at an element. */
function remediesFor({ screen, element }: Found): Remedy[] {
  if (element.sight === 'behind_alert' || (element.sight === 'covered' && screen.sheet)) return [];
  if (element.sight === 'under_keyboard') return [closeCoveringKeyboard, scrollTowards, coaxKeyboard];
  return screen.keyboard ? [scrollTowards, closeCoveringKeyboard, coaxKeyboard] : [scrollTowards];
}

/** Where a finger would land on the element now. The phone is asked only where geometry cannot decide. */
async function aimAt({ phone }: Hands, element: Element): Promise<Point | undefined> {
  if (element.sight !== 'visible' || !element.aim) return undefined;
  return element.cover && (await phone.driver.isHittable?.(element)) === false ? undefined : element.aim;
}

/** A row that has slid almost wholly under a header is better scrolled clear than touched on its last sliver. */
function peepsOut({ cover, frame, scrollers }: Element): boolean {
  return cover !== undefined && scrollers.length > 0 && !contains(cover.frame, frame);
}

/** The same element after the screen has moved. An index or a relation could name another one by now. */
async function follow(hands: Hands, { screen: before, element }: Found): Promise<Found> {
  let screen = await hands.screen();
  if (screen.banner || hands.phone.settling.stillScreen?.fingerprint !== screen.fingerprint) {
    await withoutBanner(hands, screen, () => false);
    ({ screen } = await hands.phone.settling.untilStill(hands.call.signal, { ready: () => true }));
  }
  const now = sameElement(element, before, screen);
  if (now) return { screen, element: now };
  const name = nameOf(hands.phone, before, element);
  throw new ToolError('stale', `${name} went away before it could be touched. Look again.`);
}

/** Tries each remedy for as long as it gets the element somewhere. Gives where a finger would land, if it now can. */
export async function bringForward(hands: Hands, start: Found): Promise<Found & { point?: Point }> {
  const spent = new Set<Remedy>();
  const places = new Set<string>();
  const placeOf = ({ element }: Found): string => JSON.stringify([element.frame, element.sight]);
  let found = start;
  for (;;) {
    const remedy = remediesFor(found).find((candidate) => !spent.has(candidate));
    const point = remedy && peepsOut(found.element) ? undefined : await aimAt(hands, found.element);
    if (point || !remedy) return { ...found, point };
    places.add(placeOf(found));
    if (await remedy(hands, found)) found = await follow(hands, found);
    if (places.has(placeOf(found))) spent.add(remedy);
  }
}

function reached(hands: Hands, { screen, element }: Found, point: Point): Reached {
  return { screen, element, point, name: nameOf(hands.phone, screen, element) };
}

/** Gets an element to where a finger can land on it, or says why it cannot be. A dry run moves nothing. */
export async function reachElement(hands: Hands, start: Found, options: TouchOptions): Promise<Reached> {
  hands.checkTouchable(start.screen);
  const { element: first } = start;
  if (options.dry_run && first.enabled && !first.aim && first.scrollers.length > 0 && remediesFor(start).length > 0) {
    const { name, ...rest } = reached(hands, start, centre(first.frame));
    return { ...rest, name: `${name}, after bringing it into view` };
  }
  let found: Found & { point?: Point } = options.dry_run
    ? { ...start, point: await aimAt(hands, first) }
    : await bringForward(hands, start);
  // A toast leaves, and a button is enabled once its form has been checked.
  const deadline = performance.now() + hands.patienceMs;
  for (;;) {
    const { screen, element, point } = found;
    if (point && element.enabled) return reached(hands, found, point);
    const middle = element.aim ?? centre(element.frame);
    if (options.force && contains({ x: 0, y: 0, ...screen.size }, middle)) return reached(hands, found, middle);

    const mayPass = !screen.alert && !screen.sheet && (!element.enabled || element.cover !== undefined);
    if (!mayPass || performance.now() >= deadline) throw notActionable(hands.phone, screen, element);
    await pause(QUIET_MS, hands.call.signal);
    found = await follow(hands, found);
    found.point = await aimAt(hands, found.element);
  }
}

/** Everything that comes before a touch on a target of any kind. */
export async function reach(hands: Hands, target: Target, options: TouchOptions, prefer?: Role[]): Promise<Reached> {
  if (target.x !== undefined && target.y !== undefined) {
    const { screen, point } = await reachPosition(hands, target.x, target.y, options.force);
    const element = elementAt(screen, point);
    if (element && !element.enabled && !options.force) throw notActionable(hands.phone, screen, element);
    const on = element ? `, on ${nameOf(hands.phone, screen, element)}` : '';
    return { screen, point, element, name: `at ${describePoint(point)}${on}` };
  }
  if (target.ref?.startsWith('o')) return reachPictureItem(hands, target.ref, options.force);
  return reachElement(hands, await find(hands, target, prefer), options);
}

export function namesAnElement(target: Target): boolean {
  return target.x === undefined && !target.ref?.startsWith('o');
}
