import type { Point, Rect } from '#contract';

export const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

export function right(rect: Rect): number {
  return rect.x + rect.width;
}

export function bottom(rect: Rect): number {
  return rect.y + rect.height;
}

export function area(rect: Rect | undefined): number {
  return rect ? rect.width * rect.height : 0;
}

export function centre(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function fromEdges(left: number, top: number, rightEdge: number, bottomEdge: number): Rect {
  return { x: left, y: top, width: Math.max(0, rightEdge - left), height: Math.max(0, bottomEdge - top) };
}

export function overlaps(a: Rect, b: Rect): boolean {
  return Math.min(right(a), right(b)) > Math.max(a.x, b.x) && Math.min(bottom(a), bottom(b)) > Math.max(a.y, b.y);
}

/** The part that both share, if it has any area. */
export function intersect(a: Rect, b: Rect): Rect | undefined {
  if (!overlaps(a, b)) return undefined;
  return fromEdges(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(right(a), right(b)),
    Math.min(bottom(a), bottom(b)),
  );
}

export function union(a: Rect, b: Rect): Rect {
  return fromEdges(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(right(a), right(b)),
    Math.max(bottom(a), bottom(b)),
  );
}

/** Whether a point or a whole rectangle lies in `outer`, give or take `slack` points. */
export function contains(outer: Rect, inner: Point | Rect, slack = 0): boolean {
  const far = 'width' in inner ? { x: right(inner), y: bottom(inner) } : inner;
  return (
    inner.x >= outer.x - slack &&
    inner.y >= outer.y - slack &&
    far.x <= right(outer) + slack &&
    far.y <= bottom(outer) + slack
  );
}

/** Whether the two stand side by side, as the words of one line do. */
export function onOneLine(a: Rect, b: Rect): boolean {
  const shared = Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);
  return shared > Math.min(a.height, b.height) / 2;
}

export function inOneColumn(a: Rect, b: Rect): boolean {
  return Math.min(right(a), right(b)) > Math.max(a.x, b.x);
}

const MOST_PIECES = 12;
/** Frames are rounded to whole points, so a cover can miss what it hides by this much. */
const SLIVER = 2;

/** The largest rectangles left of `pieces` once `holes` are cut out, best for a finger first. They may overlap. */
export function subtract(pieces: Rect[], holes: Rect[]): Rect[] {
  let left = pieces;
  for (const hole of holes) {
    if (!left.some((piece) => overlaps(piece, hole))) continue;
    left = left.flatMap((piece) => (overlaps(piece, hole) ? around(piece, hole) : [piece]));
    left = left.sort((a, b) => roominess(b) - roominess(a)).slice(0, MOST_PIECES);
  }
  return left;
}

function around(piece: Rect, hole: Rect): Rect[] {
  return [
    fromEdges(piece.x, piece.y, right(piece), hole.y),
    fromEdges(piece.x, bottom(hole), right(piece), bottom(piece)),
    fromEdges(piece.x, piece.y, hole.x, bottom(piece)),
    fromEdges(right(hole), piece.y, right(piece), bottom(piece)),
  ].filter((part) => part.width > SLIVER && part.height > SLIVER);
}

/** A long thin strip has area but no room for a finger, so the shorter side counts twice. */
function roominess(rect: Rect): number {
  return area(rect) * Math.min(rect.width, rect.height);
}
