import { contains, filling, intersect, isEmpty, rect, subtract } from './geometry.js';
import type { Point, Rect, Size } from './geometry.js';
import { takesTouches, type View } from './view.js';

/** A view at its place on the screen. */
export interface Placed {
  view: View;
  /** Unique on the screen, and the same for as long as the view shows the same thing. */
  key: string;
  frame: Rect;
  /** The part of the frame that the screen and the scrolling ancestors leave. */
  shown: Rect;
  parent?: Placed;
  children: Placed[];
  /** Position in drawing order. Descendants take the positions up to `lastOrder`. */
  order: number;
  lastOrder: number;
}

export function closest(start: Placed | undefined, matches: (view: View) => boolean): Placed | undefined {
  let placed = start;
  while (placed && !matches(placed.view)) placed = placed.parent;
  return placed;
}

export function isWithin(placed: Placed, ancestor: Placed): boolean {
  return placed.order >= ancestor.order && placed.order <= ancestor.lastOrder;
}

/** The screen at one instant. */
export class Scene {
  readonly windows: Placed[];
  /** Every view, from back to front. */
  readonly all: Placed[] = [];
  private readonly uses = new Map<string, number>();

  constructor(
    readonly size: Size,
    windows: View[],
  ) {
    const screen = filling(size);
    this.windows = windows.map((window) => this.place(window, undefined, screen, screen, ''));
  }

  /** The view that a finger at `point` lands on. */
  hit(point: Point): Placed | undefined {
    return this.all.findLast((placed) => takesTouches(placed.view) && contains(placed.shown, point));
  }

  /** What is left of `target` by the views in front of it that `covers` accepts. */
  exposed(target: Placed, covers: (other: Placed) => boolean): Rect[] {
    if (isEmpty(target.shown)) return [];
    const inFront = this.all.slice(target.lastOrder + 1).filter((other) => !isEmpty(other.shown) && covers(other));
    return subtract(
      target.shown,
      inFront.map((other) => other.shown),
    );
  }

  private place(view: View, parent: Placed | undefined, origin: Point, clip: Rect, prefix: string): Placed {
    const name = view.name ?? view.id ?? view.label;
    const key = this.unique(prefix + (name ?? view.role));
    const frame = rect(origin.x + view.frame.x, origin.y + view.frame.y, view.frame.width, view.frame.height);
    const shown = intersect(frame, clip);
    const placed: Placed = { view, key, frame, shown, parent, children: [], order: this.all.length, lastOrder: 0 };
    this.all.push(placed);

    const inner = { x: frame.x, y: frame.y };
    if (view.scroller) inner[view.scroller.axis] -= view.scroller.offset;
    const innerPrefix = name === undefined ? prefix : `${key}/`;
    for (const child of view.children ?? []) {
      placed.children.push(this.place(child, placed, inner, view.scroller ? shown : clip, innerPrefix));
    }
    placed.lastOrder = this.all.length - 1;
    return placed;
  }

  private unique(key: string): string {
    const use = (this.uses.get(key) ?? 0) + 1;
    this.uses.set(key, use);
    return use === 1 ? key : `${key}#${use}`;
  }
}
