import type { Rect } from '#contract';
import { overlaps, bottom } from '../geometry.js';
import { isControl } from '../roles.js';
import { spans, type Tree } from '../source/tree.js';
import { holds, sameFrame, type Box } from './boxes.js';
import type { Draft } from './drafts.js';

/** Something on the screen that may take a touch meant for what it overlaps. */
export interface Obstacle {
  box: Box;
  frame: Rect;
  /** Absent for a plain view, which may or may not take touches. */
  control?: Draft;
  /** It is a panel with a backdrop of its own, and so is opaque. */
  opaque: boolean;
}

const BANDS = 48;
const THINNEST = 4;
/** Bounds the work for one element, so that a tree in which everything overlaps is still read in linear time. */
const MOST_EXAMINED = 1500;
const MOST_FOUND = 96;

/** The obstacles of a screen, filed by the horizontal bands that they reach into. */
export class Obstacles {
  private readonly bands: Obstacle[][] = Array.from({ length: BANDS }, () => []);
  private readonly bounds: Rect;

  constructor(boxes: Box[], drafts: Draft[], tree: Tree) {
    this.bounds = tree.bounds;
    const controls = new Map(drafts.filter(({ role }) => isControl(role)).map((draft) => [draft.box, draft]));
    const folded = new Set(drafts.flatMap((draft) => draft.folded));
    // The plain views in a system alert are its glass and its dividers.
    const alert = boxes.findLast(({ node }) => node.part === 'alert' || node.type === 'XCUIElementTypeSheet');
    for (const box of boxes.toReversed()) {
      const frame = box.shown;
      if (!frame || Math.min(frame.width, frame.height) < THINNEST) continue;
      const control = controls.get(box);
      if (!control && (folded.has(box) || (alert && holds(alert, box)) || !mayTakeTouches(box, tree))) continue;
      const obstacle = {
        box,
        frame,
        control,
        opaque: box.node.part === 'drawer' || (!control && isSheetPanel(box, tree.bounds)),
      };
      for (let band = this.bandAt(frame.y); band <= this.bandAt(bottom(frame)); band++) {
        this.bands[band]?.push(obstacle);
      }
    }
  }

  private bandAt(y: number): number {
    return Math.min(BANDS - 1, Math.floor((y / this.bounds.height) * BANDS));
  }

  /** Those that overlap a frame and pass a test. `crowded` says that there were too many to go through. */
  over(frame: Rect, test: (obstacle: Obstacle) => boolean): { found: Obstacle[]; crowded: boolean } {
    const found: Obstacle[] = [];
    const first = this.bandAt(frame.y);
    let examined = 0;
    for (let band = first; band <= this.bandAt(bottom(frame)); band++) {
      for (const obstacle of this.bands[band] ?? []) {
        if (++examined > MOST_EXAMINED || found.length >= MOST_FOUND) return { found, crowded: true };
        const isNew = band === first || this.bandAt(obstacle.frame.y) === band;
        if (isNew && overlaps(obstacle.frame, frame) && test(obstacle)) found.push(obstacle);
      }
    }
    return { found, crowded: false };
  }
}

function mayTakeTouches(box: Box, { bounds, plainViewsTakeTouches }: Tree): boolean {
  const { node, parent } = box;
  if (node.part === 'drawer') return true;
  if (!parent || box.bar || (node.part && node.part !== 'surface')) return false;
  if (isControl(node.role)) return !spans(box.frame, bounds);
  if (node.role) return false;
  if (!plainViewsTakeTouches) return isSheetPanel(box, bounds) || isFixedBar(box, bounds);
  if (!spans(box.frame, bounds)) return parent.children.length > 1 || !sameFrame(parent, box);
  // A container that spans the screen covers nothing. Beside a navigation bar, iOS 26 keeps an empty one.
  const isEmpty = box.content === 0 && (parent.content > 0 || parent.parent === undefined);
  return isEmpty && parent.children[0]?.node.part !== 'nav_bar' && holdsOnlyWrappers(box);
}

function holdsOnlyWrappers(box: Box): boolean {
  return box.children.every((child) => sameFrame(box, child) && holdsOnlyWrappers(child));
}

/** A bar of the app's own making: as wide as the screen, and outside any list. */
export function isFixedBar(box: Box, bounds: Rect): boolean {
  const { width, height } = box.frame;
  return (
    !box.scroller && !box.holdsScroller && box.content > 0 && width >= bounds.width * 0.9 && height < bounds.height / 4
  );
}

/** A large panel that comes straight after an empty view that fills the screen: a sheet that the app drew itself. */
export function isSheetPanel(box: Box, bounds: Rect): boolean {
  const { parent, frame } = box;
  if (box.content < 2 || frame.height < bounds.height / 8 || parent?.children.at(-1) !== box) return false;
  const backdrop = parent.children.at(-2);
  if (!backdrop || backdrop.children.length > 0 || !spans(backdrop.frame, bounds)) return false;
  return frame.y > bounds.height / 8 && frame.width > bounds.width / 2;
}
