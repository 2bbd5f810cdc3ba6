import { type Rect, type Target, ToolError, type TouchOptions } from '#contract';
import { centre, contains, type Element, type Role, sameElement, type Screen } from '#screen';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { QUIET_MS } from '../seeing/settling.js';
import { find, withoutBanner } from '../touching/finding.js';
import { tapAt } from '../touching/gestures.js';
import { namesAnElement, reach, type Reached, reachElement } from '../touching/reaching.js';
import { nameOf } from '../touching/refusals.js';

const FIELDS: Role[] = ['input', 'password'];
/** These do something of their own when touched. Anything else may be a field that its toolkit does not mark. */
const NEVER_FIELDS: Role[] = [
  'button',
  'link',
  'cell',
  'tab',
  'icon',
  'switch',
  'checkbox',
  'radio',
  'slider',
  'picker',
];
const FOCUS_PATIENCE_MS = 2000;

/** Where keys would go. `field` is absent when the tree does not show it, as on a canvas. */
export interface Focus {
  screen: Screen;
  field?: Element;
}

function fieldAt(screen: Screen, frame: Rect): Element | undefined {
  const middle = centre(frame);
  return screen.elements.findLast(
    (element) =>
      FIELDS.includes(element.role) &&
      element.sight !== 'covered' &&
      contains(element.frame, middle) &&
      contains(frame, centre(element.frame)),
  );
}

async function focusOn({ phone }: Hands, screen: Screen): Promise<Focus | undefined> {
  const marked = screen.elements.find(({ role, focused }) => focused && FIELDS.includes(role));
  if (marked) return { screen, field: marked };
  const frame = await phone.driver.focusedFrame();
  if (frame) return { screen, field: fieldAt(screen, frame) };
  return screen.keyboard ? { screen } : undefined;
}

/** The field that has the keyboard now. */
export async function presentFocus(hands: Hands): Promise<Focus> {
  const screen = await withoutBanner(hands, await hands.screen(), () => false);
  hands.checkTouchable(screen);
  const focus = await focusOn(hands, screen);
  if (!focus) throw new ToolError('not_actionable', 'no_action: No field has the keyboard. Give target.');
  return focus;
}

/** Keys are sent only once the phone confirms that they would not go to another field. */
async function awaitFocus(hands: Hands, touched: Reached): Promise<Focus> {
  const meant = touched.element && FIELDS.includes(touched.element.role) ? touched.element : undefined;
  const deadline = performance.now() + FOCUS_PATIENCE_MS;
  for (let isFirstLook = true; ; isFirstLook = false) {
    // Focus usually moves at once, so the first look does not wait for the keyboard to finish sliding in.
    const seen = isFirstLook && meant ? (await hands.phone.eyes.observe()).screen : await hands.screen();
    const screen = await withoutBanner(hands, seen, () => false);
    const focus = await focusOn(hands, screen);
    const field = meant && sameElement(meant, touched.screen, screen);
    if (focus?.field && focus.field === field) return focus;
    // Touching a search bar often opens a new field in its place, and some toolkits never say what has the focus.
    const isNewField = focus?.field && !sameElement(focus.field, screen, touched.screen);
    if (focus && !isFirstLook && (isNewField || !focus.field || !touched.screen.keyboard)) {
      if (!field || !focus.field) return { screen, field: focus.field ?? field };
    }
    if (performance.now() >= deadline) {
      throw new ToolError('not_actionable', `no_action: ${touched.name} did not take the keyboard. Nothing was typed.`);
    }
    if (!isFirstLook) await pause(QUIET_MS, hands.call.signal);
  }
}

/** Gives the target the keyboard, touching it only if it does not have it. A dry run only names it. */
export async function focusTarget(
  hands: Hands,
  target: Target,
  options: TouchOptions,
): Promise<Focus | { name: string }> {
  let touched: Reached;
  if (namesAnElement(target)) {
    const found = await find(hands, target, FIELDS);
    const { screen, element } = found;
    if (NEVER_FIELDS.includes(element.role) && !options.force) {
      const name = nameOf(hands.phone, screen, element);
      throw new ToolError('not_actionable', `no_action: ${name} is no text field. If it opens one, tap it first.`);
    }
    const hasKeyboard = screen.keyboard && !screen.alert && (await focusOn(hands, screen))?.field === element;
    if (hasKeyboard && !options.dry_run) return { screen, field: element };
    touched = await reachElement(hands, found, options);
  } else {
    touched = await reach(hands, target, options);
  }
  if (options.dry_run) return { name: touched.name };
  await hands.actOn(touched.screen, (driver) => driver.touch(tapAt(touched.point)));
  return awaitFocus(hands, touched);
}
