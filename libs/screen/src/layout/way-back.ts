import type { Rect } from '#contract';
import type { Element } from '../model.js';
import { normalise } from '../text.js';
import type { Draft } from './drafts.js';

const BACK_WORDS = new Set(
  [
    ['back', 'go back', 'zurück', 'retour', 'atrás', 'volver', 'enrere', 'indietro', 'voltar', 'terug', 'tillbaka'],
    ['tilbage', 'tilbake', 'takaisin', 'wróć', 'wstecz', 'zpět', 'späť', 'vissza', 'înapoi', 'natrag', 'geri', 'πίσω'],
    ['назад', 'رجوع', 'חזרה', 'वापस', 'ย้อนกลับ', 'quay lại', 'kembali', '返回', '戻る', '뒤로'],
  ]
    .flat()
    .map(normalise),
);
const BACK_NAME = /^((.*, )?navigate up|back_?(button|btn))$/;
const BACK_SYMBOL = /^([<‹←]|(chevron|arrow)[._ -]?(left|back(ward)?)(\.[a-z.]+)?)$/;
/** What apps put at the start of a bar in place of the way back. A page of such a title is left by a swipe. */
const ACTION =
  /^((log|sign) ?(out|off|in|up)|cancel|close|done|edit|menu|save|delete|remove|discard|clear|reset|add|new|select|skip|send)\b/;
/** UIKit sets a bar item in from the bar's edge by at most this. */
const BAR_MARGIN = 20;
const LOWEST_BAR = 32;

export function namesOf({ texts, aliases, id }: Element): string[] {
  return [...texts, ...aliases, id ?? ''].map(normalise);
}

/** The button that is known to lead back. Any other is left alone, since a swipe from the edge does no harm. */
export function findBack(made: Map<Draft, Element>, bounds: Rect): Element | undefined {
  const buttons = [...made].filter(
    ([{ box }, { role, sight, frame }]) =>
      role === 'button' && sight === 'visible' && (frame.y < bounds.height / 5 || box.bar?.node.part === 'nav_bar'),
  );
  const named = buttons.find(([, button]) => namesOf(button).some((it) => BACK_WORDS.has(it) || BACK_NAME.test(it)));
  return (named ?? buttons.find(([draft, button]) => looksLikeBack(draft, button)))?.[1];
}

function looksLikeBack({ box, folded }: Draft, button: Element): boolean {
  const { bar, frame, node } = box;
  if (bar?.node.part !== 'nav_bar' || node.type !== 'XCUIElementTypeButton') return false;
  const inset = frame.x - bar.frame.x;
  const names = namesOf(button).filter((name) => name !== '');
  if (inset > BAR_MARGIN || names.some((name) => ACTION.test(name))) return false;
  if (names.length === 0 || names.some((name) => BACK_SYMBOL.test(name))) return true;
  // UIKit's own bears the title of the page before. It alone starts at the bar's very corner, and it has no parts.
  const isInCorner = Math.abs(inset) < 1 && Math.abs(frame.y - bar.frame.y) < 1 && frame.height >= LOWEST_BAR;
  return isInCorner && button.id === undefined && folded.length === 0;
}
