// Joins the keys that go into one field into one step.
import { accountFieldIn, type Target } from '#contract';
import { contains, type Element, isInput, sameElement, type Screen } from '#screen';
import type { Phone } from '../phone.js';
import { FIELDS, type Focus } from '../typing/focus.js';
import { heldBy } from './checks.js';
import { type Deed, type Entry, isConditional } from './entry.js';
import { targetFor } from './naming.js';
import { targetOf } from './touches.js';

const EDITING_BUTTONS = /^(enter|delete|backspace)$/i;
/** Stands for the text of a secure field that the tree does not show. */
const UNREAD = '•';

/** The newest step, while more keys may join it. */
export interface OpenField {
  entry: Entry;
  screen: Screen;
  field?: Element;
}

/** Whether a call that is no `type_text` presses a key: a button, or a spot on the keyboard. */
export function pressesKey({ tool, args }: Deed['step'], screen: Screen, aim: Deed['aim']): boolean {
  if (tool === 'press_button') return EDITING_BUTTONS.test(String(args.name));
  return screen.keyboard !== undefined && aim?.point !== undefined && contains(screen.keyboard.frame, aim.point);
}

export function isSameField(open: Focus, { screen, field }: Focus): boolean {
  return open.field && field ? sameElement(open.field, open.screen, screen) === field : open.field === field;
}

/** Where the tree does not show which field has the keys, any secure field on the screen may. */
export function isHidden({ screen, field }: Focus): boolean {
  return field ? field.role === 'password' : screen.elements.some(({ role }) => role === 'password');
}

function fieldAfter({ focus, after }: Deed): Element | undefined {
  return focus?.field && after && sameElement(focus.field, focus.screen, after);
}

/** What a key did is read from its field. Shift and its like did nothing. */
function keyAsTyping(deed: Deed, hasLeftField: boolean): Entry['args'] | undefined {
  const [was, now] = [deed.focus?.field?.value ?? '', fieldAfter(deed)];
  if (now && (now.value ?? '') !== was) return { text: now.value ?? '', replace: true };
  const isReturn = deed.step.tool === 'press_button' ? /enter/i.test(String(deed.step.args.name)) : hasLeftField;
  if (isReturn) return { text: '', replace: false, submit: true };
  return deed.focus?.field ? undefined : { text: UNREAD, replace: true };
}

function typedBy(deed: Deed): Entry['args'] {
  const { args } = deed.step;
  if (typeof args.text !== 'string') return args;
  const now = fieldAfter(deed);
  if (now && /[\b\x7f]/.test(args.text)) return { ...args, text: now.value ?? '', replace: true };
  const isReturn = /[\r\n]$/.test(args.text) && !deed.focus?.field?.multiline && !now?.value?.endsWith('\n');
  return isReturn ? { ...args, text: args.text.replace(/\r?\n$|\r$/, ''), submit: true } : args;
}

function standsForItself({ tool, args }: Pick<Entry, 'tool' | 'args'>): boolean {
  return tool === 'type_secret' || accountFieldIn(String(args.text)) !== undefined;
}

/** `earlier` and `next` as one step, if they can be. */
function joined(earlier: Entry, next: Entry): Entry | undefined {
  if (earlier.isChecked || isConditional(earlier) || isConditional(next)) return undefined;
  // Typing gives a field the keyboard by itself.
  if (earlier.tool === 'tap') return next.args.target ? next : undefined;
  if (earlier.args.submit) return undefined;
  const args = { ...earlier.args, submit: next.args.submit };
  if (next.args.text === '' && next.args.replace === false) return { ...earlier, args };
  if (standsForItself(earlier) || standsForItself(next) || earlier.variable !== next.variable) return undefined;
  const secure = Boolean(earlier.secure) || next.secure;
  if (next.args.replace !== false) return { ...next, secure };
  return { ...earlier, secure, args: { ...args, text: `${earlier.args.text as string}${next.args.text as string}` } };
}

function fieldTarget(phone: Phone, { step, aim, focus }: Deed): Target | undefined {
  const given = step.tool.startsWith('type_') ? (step.args.target as Target | undefined) : undefined;
  // Touching a search bar may open another field, which a replay finds only after the same touch.
  const touched = given && aim?.element && isInput(aim.element.role) ? aim : undefined;
  const isByName = given && aim && !aim.point;
  const { screen, element } = touched ?? (isByName ? aim : { screen: focus?.screen, element: focus?.field });
  const choice = screen && element && { screen, element, prefer: FIELDS };
  if (!given || !aim) return choice && targetFor(phone, choice);
  return targetOf(phone, aim, aim.point && !touched ? undefined : choice, given);
}

/**
 * The step for keys that were typed or pressed, and whether it takes the place of `open`. Nothing for a key that did
 * nothing.
 */
export function typingEntry(
  phone: Phone,
  deed: Deed & { focus: Focus },
  { open, hasLeftField }: { open?: OpenField; hasLeftField: boolean },
): { entry: Entry; replacesOpen: boolean } | undefined {
  const { step, focus, after } = deed;
  const isTyping = step.tool.startsWith('type_');
  const typed = isTyping ? typedBy(deed) : keyAsTyping(deed, hasLeftField);
  if (!typed) return undefined;

  const { as: variable, ...args } = typed;
  const wasEmpty = focus.field !== undefined && !focus.field.value;
  const own: Entry = {
    ...step,
    tool: isTyping ? step.tool : 'type_text',
    args: { ...args, target: fieldTarget(phone, deed) },
    secure: Boolean(step.secure) || isHidden(focus),
    variable: variable as string | undefined,
  };
  const whole = open && isSameField(open, focus) ? joined(open.entry, own) : undefined;
  const entry = whole ?? own;
  // On the next phone the field may not start empty.
  if (wasEmpty && entry.args.text !== '' && entry === own) entry.args.replace = undefined;

  const now = fieldAfter(deed);
  const isShown = !entry.secure && !entry.args.submit && now?.value === entry.args.text;
  entry.expect = after && now && isShown ? heldBy(phone, after, now) : undefined;
  return { entry, replacesOpen: whole !== undefined };
}
