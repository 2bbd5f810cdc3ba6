import { z } from 'zod';
import { nameOf } from '../../../model/log.js';
import { BACKSPACE, RETURN, typeKeys } from '../../../model/typing.js';
import type { Element } from '../../tree/element.js';
import { WdaError } from '../errors.js';
import { inSession, type Call, type Route } from '../route.js';
import type { Wda } from '../wda.js';

const frequency = z.number().nonnegative().nullish();
const Keys = z.object({ value: z.array(z.string()), frequency });
const text = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]).optional();
const Value = z.object({ value: text, text, frequency });
const DISMISS_TIMEOUT_MS = 3000;

async function type(wda: Wda, keys: string, rate?: number | null): Promise<void> {
  // XCUIKeyboardKeyDelete is U+007F, and XCUIKeyboardKeyReturn is a carriage return.
  const mapped = keys.replaceAll('\u007f', BACKSPACE).replaceAll('\r', RETURN);
  await wda.spend(wda.profile.elementMs);
  await typeKeys(wda.phone, mapped, rate || wda.settings.maxTypingFrequency || 60);
}

export function hasKeyboardFocus({ phone }: Wda, { draft }: Element): boolean {
  return phone.focus !== undefined && draft.placed?.view.input === phone.focus;
}

async function focus(wda: Wda, element: Element): Promise<void> {
  if (!element.descendants([element]).some((part) => hasKeyboardFocus(wda, part))) await wda.tap(element.hitPoint);
}

async function setValue({ wda, session, uuid, body }: Call): Promise<void> {
  const element = await wda.element(session, uuid);
  const request = Value.parse(body);
  const value = request.value ?? request.text;
  if (value === undefined) throw new WdaError('invalid argument', "Neither 'value' nor 'text' parameter is provided");
  const { placed, type: elementType } = element.draft;
  if (!placed?.view.adjust) {
    await focus(wda, element);
    return type(wda, value, request.frequency);
  }

  const position = Number.parseFloat(value) || 0;
  if (elementType === 'Slider' && (position < 0 || position > 1)) {
    throw new WdaError('invalid argument', 'Value of slider should be in 0..1 range');
  }
  await wda.spend(wda.profile.beforeTouchMs + wda.profile.afterTouchMs);
  if (!placed.view.adjust(elementType === 'Slider' ? String(position) : value)) {
    throw new Error(`Requested adjust to value '${value}' which is not one of the possible values`);
  }
  wda.phone.log.record({ type: 'adjust', view: nameOf(placed), value });
  wda.phone.timeline.changed();
}

async function clear({ wda, session, uuid }: Call): Promise<void> {
  const element = await wda.element(session, uuid);
  const input = element.draft.placed?.view.input;
  if (!input?.text) return;
  await focus(wda, element);
  // The keys go to whichever field has the focus after the tap, as they do on a phone.
  const focused = wda.phone.focus;
  if (!focused) throw new WdaError('invalid element state', 'The element did not get the keyboard focus');
  focused.moveCaret(focused.text.length);
  await type(wda, BACKSPACE.repeat(focused.text.length), Infinity);
}

/** On an iPhone, WDA can only tap the keys that it is given and hope (XCUIApplication+FBHelpers.m). */
async function dismissKeyboard({ wda, session, body }: Call): Promise<void> {
  const { keyNames } = z.object({ keyNames: z.array(z.string()).nullish() }).parse(body);
  const root = await wda.snapshot(wda.activeApplication(session), wda.profile.snapshotMs);
  const keyboard = root.descendants().find(({ draft }) => draft.type === 'Keyboard');
  if (!keyboard) return;
  for (const key of keyboard.descendants()) {
    const named = keyNames?.some((name) => name === key.draft.label || name === key.draft.identifier);
    if (named && wda.phone.focus) await wda.tap(key.hitPoint);
  }
  if (!wda.phone.focus) return;
  await wda.spend(DISMISS_TIMEOUT_MS);
  throw new WdaError(
    'invalid element state',
    'Did not know how to dismiss the keyboard. Try to dismiss it in the way supported by your application under test.',
  );
}

export const typingRoutes: Route[] = [
  inSession('POST /wda/keys', ({ wda, body }) => {
    const keys = Keys.parse(body);
    return type(wda, keys.value.join(''), keys.frequency);
  }),
  inSession('POST /element/:uuid/value', setValue),
  inSession('POST /element/:uuid/clear', clear),
  inSession('POST /wda/keyboard/dismiss', dismissKeyboard),
];
