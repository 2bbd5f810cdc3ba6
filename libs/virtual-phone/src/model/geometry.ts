export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export function rect(x: number, y: number, width: number, height: number): Rect {
  return { x, y, width, height };
}

export function filling(size: Size): Rect {
  return rect(0, 0, size.width, size.height);
}

export function centre(area: Rect): Point {
  return { x: area.x + area.width / 2, y: area.y + area.height / 2 };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function contains(area: Rect, { x, y }: Point): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

export function isEmpty(area: Rect): boolean {
  return area.width <= 0 || area.height <= 0;
}

export function intersect(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return rect(x, y, Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y);
}

function cut(area: Rect, cover: Rect): Rect[] {
  const hole = intersect(area, cover);
  if (isEmpty(hole)) return [area];
  const right = hole.x + hole.width;
  const bottom = hole.y + hole.height;
  return [
    rect(area.x, area.y, area.width, hole.y - area.y),
    rect(area.x, bottom, area.width, area.y + area.height - bottom),
    rect(area.x, hole.y, hole.x - area.x, hole.height),
    rect(right, hole.y, area.x + area.width - right, hole.height),
  ].filter((piece) => !isEmpty(piece));
}

/** The pieces of `area` that none of `covers` hides. */
export function subtract(area: Rect, covers: Rect[]): Rect[] {
  let pieces = isEmpty(area) ? [] : [area];
  for (const cover of covers) pieces = pieces.flatMap((piece) => cut(piece, cover));
  return pieces;
}

export function largest(pieces: Rect[]): Rect | undefined {
  return pieces.toSorted((a, b) => b.width * b.height - a.width * a.height)[0];
}
