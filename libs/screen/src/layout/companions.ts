import { bottom, inOneColumn, onOneLine } from '../geometry.js';
import type { Element } from '../model.js';
import { isField } from '../roles.js';
import type { Draft } from './drafts.js';

/** How many elements before and after, in reading order, are searched for a text on the same line. */
const REACH = 4;
const CAPTION_GAP = 32;
const MOST_ROW_TEXTS = 8;

/** Ties each element to the row that it belongs to, and each field to its caption. */
export function linkCompanions(made: Map<Draft, Element>): void {
  const elements = [...made.values()];
  for (const [index, [draft, element]] of [...made].entries()) {
    if (element.role === 'text') continue;
    const isNeighbour = (other: Element): boolean =>
      other.page === element.page && other.scrollers[0] === element.scrollers[0];
    const before = elements.slice(Math.max(0, index - REACH), index).filter(isNeighbour);
    const after = elements.slice(index + 1, index + 1 + REACH).filter(isNeighbour);
    const beside = [...before, ...after].filter(
      (other) => other.role === 'text' && onOneLine(other.frame, element.frame),
    );
    const owner = draft.owner && made.get(draft.owner);
    const group = (draft.group ?? []).flatMap((member) => (member.role === 'text' && made.get(member)) || []);
    element.row = textsOf(rowOf(element, owner, group, draft.box.bar ? [] : beside));
    if (isField(element.role)) element.caption = owner ?? captionOf(element, before, beside);
  }
}

function rowOf(element: Element, owner: Element | undefined, group: Element[], beside: Element[]): Element[] {
  if (owner && owner.texts.length > 0) return [owner];
  if (element.role === 'cell' && element.texts.length > 0) return [];
  const scrolled = element.scrollers.length > 0;
  return scrolled || beside.length > 0 ? [...new Set([...beside, ...group])] : [];
}

function textsOf(elements: Element[]): string[] {
  return elements.flatMap(({ texts }) => texts.slice(0, MOST_ROW_TEXTS)).slice(0, MOST_ROW_TEXTS);
}

/** The text just before it on its line, else the one that starts the line above it, else the one after it. */
function captionOf(field: Element, before: Element[], beside: Element[]): Element | undefined {
  const previous = before.at(-1);
  if (previous && beside.includes(previous)) return previous;
  const gap = previous ? field.frame.y - bottom(previous.frame) : Infinity;
  const following = beside.find((other) => !before.includes(other));
  if (following && field.checked !== undefined) return following;
  if (previous?.role !== 'text' || gap > CAPTION_GAP || gap < -CAPTION_GAP) return undefined;
  const line = before.filter((other) => other.role === 'text' && onOneLine(other.frame, previous.frame));
  return line.find((other) => inOneColumn(other.frame, field.frame));
}
