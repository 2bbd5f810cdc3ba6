import type { Anchor } from '#contract';
import { distance } from 'fastest-levenshtein';
import type { Element, Screen } from '../model.js';
import { hasPhrase, hasWordStart, normalise } from '../text.js';

export type Naming = Pick<Anchor, 'id' | 'label' | 'text'>;

/** Anything shorter starts a word by accident: "no" starts "Notes". */
const SHORTEST_FRAGMENT = 4;
const MOST_SUGGESTIONS = 5;
const COMPARED_CHARACTERS = 64;

function labelsOf({ texts, aliases }: Element): string[] {
  const whole = texts.length > 1 ? [texts.join(' ')] : [];
  return [...texts, ...aliases, ...whole].map(normalise);
}

function textsOf(element: Element): string[] {
  const { value, role } = element;
  return value === undefined || role === 'password' ? labelsOf(element) : [...labelsOf(element), normalise(value)];
}

/** The elements that a name matches, in grades from the best: whole, then by words, then by the start of a word. */
export function gradeMatches(screen: Screen, { id, label, text }: Naming): Element[][] {
  if (id !== undefined) return gradeById(screen, id);
  const wanted = normalise(label ?? text ?? '');
  if (label !== undefined) return [screen.elements.filter((element) => labelsOf(element).includes(wanted))];
  const grades: [Element[], Element[], Element[]] = [[], [], []];
  for (const element of screen.elements) {
    const texts = textsOf(element);
    if (texts.includes(wanted)) grades[0].push(element);
    else if (texts.some((words) => hasPhrase(words, wanted))) grades[1].push(element);
    else if (wanted.length >= SHORTEST_FRAGMENT && texts.some((words) => hasWordStart(words, wanted))) {
      grades[2].push(element);
    }
  }
  return grades;
}

/** On iOS a label stands in for a missing id, which must not rival an id that the app really gave. */
function gradeById({ elements, regions }: Screen, id: string): Element[][] {
  const matches = elements.filter(({ ids }) => ids.includes(id));
  const isGiven = (element: Element): boolean => element.id === id || !element.texts.includes(id);
  return [matches.filter(isGiven), matches.filter((it) => !isGiven(it)), regions.filter(({ ids }) => ids.includes(id))];
}

/** The elements whose words or ids are most like the name, for an error that helps. */
export function closestTo(screen: Screen, { id, label, text }: Naming): Element[] {
  const wanted = normalise(id ?? label ?? text ?? '').slice(0, COMPARED_CHARACTERS);
  const unlikeness = (words: string): number => {
    const start = words.slice(0, COMPARED_CHARACTERS);
    const share = distance(start, wanted) / Math.max(start.length, wanted.length, 1);
    return words.includes(wanted) || (words.length > 2 && wanted.includes(words)) ? share / 2 : share;
  };
  return screen.elements
    .map((element) => {
      const names = [...textsOf(element), ...element.ids.map(normalise)];
      return { element, score: names.reduce((best, words) => Math.min(best, unlikeness(words)), 1) };
    })
    .filter(({ score }) => score <= 0.6)
    .sort((a, b) => a.score - b.score)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ element }) => element);
}
