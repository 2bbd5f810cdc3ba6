import { type Element, isControl, isInput, isToggle, type Screen } from '#screen';
import type { Label } from './words.js';

/** Past its first text, a row may quote a whole message. Only what is as short as a button's name counts there. */
const LONGEST_NAME_WORDS = 4;

function isShort(text: string): boolean {
  return text.trim().split(/\s+/, LONGEST_NAME_WORDS + 1).length <= LONGEST_NAME_WORDS;
}

function isHeadingOrCaption(element: Element, screen: Screen): boolean {
  const isHeading = screen.pages[element.page]?.title === element.texts[0];
  return isHeading || screen.elements.some(({ caption, role }) => caption === element && isInput(role));
}

/** What the policy's words are looked for in. Ids, inputs and their captions say nothing of what a touch does. */
export function labelsOf(element: Element, screen: Screen): Label[] {
  const { role, texts, aliases, ids, caption } = element;
  if (isInput(role) || role === 'icon') return [];
  // Some toolkits make a text touchable without telling the tree.
  if (!isControl(role))
    return isHeadingOrCaption(element, screen) ? [] : texts.map((text) => ({ text, mustEqual: true }));

  const [first, ...later] = texts;
  const captions = isToggle(role) || role === 'slider' ? (caption?.texts.slice(0, 1) ?? []) : [];
  const others = [...later, ...aliases.filter((alias) => !ids.includes(alias))].filter(isShort);
  return [...(first === undefined ? [] : [first]), ...captions, ...others].map((text) => ({ text }));
}
