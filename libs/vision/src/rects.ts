import type { Rect } from '#contract';

export function area(rect: Rect): number {
  return rect.width * rect.height;
}

export function sharedArea(a: Rect, b: Rect): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

export function enclosing(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function scaled(rect: Rect, factor: number): Rect {
  const scale = (length: number): number => Math.round(length * factor);
  return { x: scale(rect.x), y: scale(rect.y), width: scale(rect.width), height: scale(rect.height) };
}

/** Row by row, then from the left. A row goes on while an item's top is above the middle of the row's first. */
export function inReadingOrder<Item>(items: Item[], frameOf: (item: Item) => Rect): Item[] {
  let rowMiddle = -Infinity;
  return items
    .toSorted((a, b) => frameOf(a).y - frameOf(b).y)
    .map((item) => {
      const { x, y, height } = frameOf(item);
      if (y >= rowMiddle) rowMiddle = y + height / 2;
      return { item, row: rowMiddle, x };
    })
    .sort((a, b) => a.row - b.row || a.x - b.x)
    .map(({ item }) => item);
}
