import type { Rect } from '#contract';
import { area, onOneLine } from '../geometry.js';

/** Top to bottom, and left to right within a line. One that has no place stays after the one before it. */
export function inReadingOrder<Item extends { frame: Rect }>(items: Item[]): Item[] {
  if (items.length < 2) return items;
  let place: Rect = { x: 0, y: -Number.MAX_VALUE, width: 0, height: 0 };
  const placed = items.map((item) => {
    if (area(item.frame) > 0) place = item.frame;
    return { item, frame: place, line: 0 };
  });
  placed.sort((a, b) => a.frame.y - b.frame.y);
  let first: (typeof placed)[number] | undefined;
  for (const [index, entry] of placed.entries()) {
    if (first && sharesLine(first.frame, entry.frame)) {
      entry.line = first.line;
    } else {
      entry.line = index;
      first = entry;
    }
  }
  return placed.sort((a, b) => a.line - b.line || a.frame.x - b.frame.x).map(({ item }) => item);
}

/** Something tall does not draw all that stands beside it into one line. */
function sharesLine(first: Rect, other: Rect): boolean {
  return onOneLine(first, other) && other.y - first.y < Math.max(other.height, 12);
}
