import type { Element, Role, Screen } from '../model.js';
import { isInput } from '../roles.js';
import { normalise } from '../text.js';

/** An element with the keys by which it is known again, from the loosest to the strictest. */
export interface Mark {
  element: Element;
  /** Its kind and id. */
  slot: string;
  label: string;
  /** Its slot and label. Elements of one name are twins. */
  name: string;
  /** The first words of its row. */
  rowName: string;
  /** Its texts and its row's. */
  words: string[];
  /** All of the above. State and value are never part of it. */
  signature: string;
}

/** What is kept of a screen in order to know its elements again. */
export interface Survey {
  app: Screen['app'];
  pages: (Screen['pages'][number] & { marks: Mark[] })[];
  /** The app's bottom tabs, which stay while the pages above them change. */
  tabs: Mark[];
}

/** These change into one another when a toolkit drops a click action or a row is half out of view. */
const PRESSABLE = new Set<Role>(['button', 'cell', 'tab', 'link', 'icon', 'view']);
const surveys = new WeakMap<Screen, Survey>();

export function surveyOf(screen: Screen): Survey {
  const known = surveys.get(screen);
  if (known) return known;
  const survey: Survey = { app: screen.app, pages: screen.pages.map((page) => ({ ...page, marks: [] })), tabs: [] };
  for (const element of screen.elements) {
    const isBottomTab = element.role === 'tab' && element.page === 0 && element.frame.y > screen.size.height * 0.8;
    const marks = isBottomTab && element.scrollers.length === 0 ? survey.tabs : survey.pages[element.page]?.marks;
    marks?.push(markOf(element));
  }
  surveys.set(screen, survey);
  return survey;
}

function markOf(element: Element): Mark {
  const texts = element.texts.map(normalise);
  const row = element.row.map(normalise);
  const kind = isInput(element.role) ? 'input' : element.role;
  const slot = `${PRESSABLE.has(element.role) ? 'button' : kind}\n${element.id ?? ''}`;
  const label = texts[0] ?? '';
  return {
    element,
    slot,
    label,
    name: `${slot}\n${label}`,
    rowName: row.find((text) => /\p{L}/u.test(text)) ?? row[0] ?? '',
    words: [...texts, ...row],
    signature: [slot, ...texts, '', ...row].join('\n'),
  };
}

export function isSameApp(a: Survey, b: Survey): boolean {
  return a.app.id && b.app.id ? a.app.id === b.app.id : a.app.name === b.app.name;
}

export function withoutNumbers(text: string): string {
  return text.replace(/\p{N}+/gu, '0');
}

export function groupMarks(marks: Mark[], keyOf: (mark: Mark) => string): Map<string, Mark[]> {
  const groups = new Map<string, Mark[]>();
  for (const mark of marks) {
    const key = keyOf(mark);
    const group = groups.get(key);
    if (group) group.push(mark);
    else groups.set(key, [mark]);
  }
  return groups;
}
