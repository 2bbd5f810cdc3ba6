import type { Rect, Relation } from '#contract';
import { bottom, centre, contains, inOneColumn, onOneLine, right } from '../geometry.js';
import type { Element } from '../model.js';
import { normalise } from '../text.js';

/** A relation of a target, with its anchor found. */
export interface Placement {
  relation: Relation;
  anchor: Element;
  /** Where the words that named the anchor are drawn, which in a row is only a part of it. */
  frame: Rect;
}

/** Candidates whose distances differ by less than this are equally near. */
const TIE = 8;

export function placementOf(relation: Relation, anchor: Element, words: string | undefined): Placement {
  const wanted = normalise(words ?? '');
  const index = words === undefined ? -1 : anchor.texts.findIndex((text) => normalise(text).includes(wanted));
  return { relation, anchor, frame: anchor.textFrames[index] ?? anchor.frame };
}

/** How far an element lies from the anchor in the given direction, or nothing if it does not lie that way. */
function gapTo(element: Element, { relation, anchor, frame }: Placement): number | undefined {
  if (element.page !== anchor.page) return undefined;
  if (relation === 'inside') {
    const isRowOfText = element === anchor && element.texts.length > 1;
    const isWithin = element !== anchor && contains(anchor.frame, centre(element.frame));
    return isRowOfText || isWithin ? 0 : undefined;
  }
  if (element === anchor) return undefined;
  const { x, y } = centre(element.frame);
  if (relation === 'below') return y > bottom(frame) ? element.frame.y - bottom(frame) : undefined;
  if (relation === 'above') return y < frame.y ? frame.y - bottom(element.frame) : undefined;
  // Beside means in the same row: the button of the next row is never what was meant.
  if (!onOneLine(element.frame, anchor.frame)) return undefined;
  const fillsRow = frame === anchor.frame && contains(anchor.frame, element.frame);
  const [start, end] = fillsRow ? [centre(frame).x, centre(frame).x] : [frame.x, right(frame)];
  if (relation === 'rightOf') return x > end ? element.frame.x - end : undefined;
  return x < start ? start - right(element.frame) : undefined;
}

export function isPlaced(element: Element, placements: Placement[]): boolean {
  return placements.every((placement) => gapTo(element, placement) !== undefined);
}

/** Of elements that are all placed, those nearest to the anchors. */
export function nearest(elements: Element[], placements: Placement[]): Element[] {
  const gaps = elements.map((element) => placements.reduce((sum, it) => sum + (gapTo(element, it) ?? 0), 0));
  const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
  const near = elements.filter((_, index) => (gaps[index] ?? Infinity) < least + TIE);
  const stacked = placements.filter(({ relation }) => relation === 'below' || relation === 'above');
  const inColumn = near.filter((element) => stacked.every(({ frame }) => inOneColumn(frame, element.frame)));
  return inColumn.length > 0 ? inColumn : near;
}
