import { nameOf } from '../model/log.js';
import type { Phone } from '../model/phone.js';
import type { Placed } from '../model/scene.js';
import { BACKSPACE, RETURN, typeKeys } from '../model/typing.js';
import type { Android } from './android.js';

/** Injected keys a second. */
const KEY_RATE = 200;
const META_SHIFT = 0x1;
export const META_CTRL = 0x1000;

/** The values of android.view.KeyEvent. */
export const KEYCODES = {
  HOME: 3,
  BACK: 4,
  DPAD_LEFT: 21,
  DPAD_RIGHT: 22,
  VOLUME_UP: 24,
  VOLUME_DOWN: 25,
  POWER: 26,
  A: 29,
  V: 50,
  TAB: 61,
  SPACE: 62,
  ENTER: 66,
  DEL: 67,
  MENU: 82,
  ESCAPE: 111,
  FORWARD_DEL: 112,
  CTRL_LEFT: 113,
  MOVE_HOME: 122,
  MOVE_END: 123,
  APP_SWITCH: 187,
  SLEEP: 223,
  WAKEUP: 224,
  PASTE: 279,
};

const FIRST_DIGIT = 7;
const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** As `KeyEvent.keyCodeFromString`: a number is a code, and an unknown name is 0. */
export function keycodeOf(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  const name = word.replace(/^KEYCODE_/, '');
  if (/^\d$/.test(name)) return FIRST_DIGIT + Number(name);
  if (/^[A-Z]$/.test(name)) return KEYCODES.A + LETTERS.indexOf(name.toLowerCase());
  return Object.entries(KEYCODES).find(([known]) => known === name)?.[1] ?? 0;
}

/** The virtual keyboard's character map has keys for nothing else. */
export function isTypable(text: string): boolean {
  return /^[\n\t -~]*$/.test(text);
}

/** Sets a field's text through accessibility, so that no key is pressed and none is lost. */
export function setText(phone: Phone, field: Placed, text: string): void {
  const { input } = field.view;
  if (!input) return;
  input.text = input.behaviour.format?.(text) ?? text;
  phone.log.record({ type: 'keys', text, dropped: 0, field: nameOf(field), value: input.text });
  phone.timeline.changed();
}

export async function typeText(android: Android, text: string): Promise<void> {
  const { phone, stored } = android;
  if (stored.selection && stored.selection === phone.focus && text !== RETURN) stored.selection.text = '';
  stored.selection = undefined;
  await typeKeys(phone, text, KEY_RATE);
  android.noteInput();
}

/** Closes the topmost of: the system's prompt, the keyboard, a dialog, a sheet, the page, the app. */
function goBack(phone: Phone): void {
  const { front } = phone;
  phone.log.record({ type: 'button', name: 'back' });
  if (phone.locked) phone.passcodeEntry = undefined;
  else if (phone.systemAlert) phone.systemAlert = undefined;
  else if (!front || front.frozen) return;
  else if (front.focus) front.setFocus(undefined);
  else if (front.alert) front.alert = undefined;
  else if (front.sheet?.open) front.closeSheet();
  else if (front.stack.length > 1) front.pop();
  else phone.goHome();
}

function setScreen(android: Android, on: boolean): void {
  if (!on) android.phone.setLocked(true);
  android.screenOn = on;
}

function actionsOf(android: Android): Record<number, (() => unknown) | undefined> {
  const { phone } = android;
  const { focus } = phone;
  const caret = focus?.before.length ?? 0;
  return {
    [KEYCODES.HOME]: () => phone.pressButton('home'),
    [KEYCODES.BACK]: () => goBack(phone),
    [KEYCODES.VOLUME_UP]: () => phone.pressButton('volumeUp'),
    [KEYCODES.VOLUME_DOWN]: () => phone.pressButton('volumeDown'),
    [KEYCODES.POWER]: () => setScreen(android, !android.awake),
    [KEYCODES.SLEEP]: () => setScreen(android, false),
    [KEYCODES.WAKEUP]: () => setScreen(android, true),
    [KEYCODES.MENU]: () => android.awake && phone.dismissLock(),
    [KEYCODES.SPACE]: () => typeText(android, ' '),
    [KEYCODES.ENTER]: () => (phone.locked ? phone.submitPasscode() : typeText(android, RETURN)),
    [KEYCODES.DEL]: () => typeText(android, BACKSPACE),
    [KEYCODES.FORWARD_DEL]: () => focus && (focus.after = [...focus.after].slice(1).join('')),
    [KEYCODES.DPAD_LEFT]: () => focus?.moveCaret(Math.max(caret - 1, 0)),
    [KEYCODES.DPAD_RIGHT]: () => focus?.moveCaret(caret + 1),
    [KEYCODES.MOVE_HOME]: () => focus?.moveCaret(0),
    [KEYCODES.MOVE_END]: () => focus?.moveCaret(focus.text.length),
    [KEYCODES.PASTE]: () => typeText(android, phone.device.conditions.clipboard),
  };
}

/** A key that the phone has no use for is logged as the button `keycode N`. */
export async function pressKeycode(android: Android, code: number, meta = 0): Promise<void> {
  const { phone } = android;
  const character = DIGITS[code - FIRST_DIGIT] ?? LETTERS[code - KEYCODES.A];
  const action = actionsOf(android)[meta & META_CTRL && code === KEYCODES.V ? KEYCODES.PASTE : code];
  if (meta & META_CTRL && code === KEYCODES.A) android.stored.selection = phone.focus;
  else if (action) await action();
  else if (character) await typeText(android, meta & META_SHIFT ? character.toUpperCase() : character);
  else phone.log.record({ type: 'button', name: `keycode ${code}` });
  android.noteInput();
  phone.timeline.changed();
}
