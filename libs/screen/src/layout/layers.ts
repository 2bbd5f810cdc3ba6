import type { Rect } from '#contract';
import { area, bottom, contains, fromEdges, overlaps, right, union } from '../geometry.js';
import { spans, type Tree } from '../source/tree.js';
import { holds, type Box } from './boxes.js';
import { isSheetPanel } from './obstacles.js';

/** An alert or sheet. All that is drawn before `from` is out of reach behind it. */
export interface Modal {
  kind: 'alert' | 'sheet';
  from: number;
  /** Its own panel, without the dimmed area around it. */
  frame: Rect;
  scrim?: Rect;
}

/** A bar, the keyboard or a banner: it hides what passes under it. */
export interface Shade {
  box: Box;
  frame: Rect;
  sight: 'under_bar' | 'under_tab_bar' | 'under_keyboard' | 'under_banner';
}

export interface Layers {
  /** From back to front. */
  modals: Modal[];
  shades: Shade[];
}

/** A bar this near to the screen's edge also fills the gap, under the status bar or the home indicator. */
const EDGE_GAP = 64;
const MOST_LAYERS = 16;

export function findLayers(boxes: Box[], tree: Tree): Layers {
  const modals: Modal[] = [];
  const shades: Shade[] = [];
  const scrim = boxes.findLast((box) => box.node.part === 'scrim' && box.shown);
  let drawnSoFar: Rect | undefined;
  let open: Box | undefined;
  let firstOnPage: Box | undefined;
  for (const box of boxes) {
    if (!box.shown) continue;
    const { part } = box.node;
    // A clickable view that fills the screen is how Android apps lay one page over another.
    const fills = box.node.role === 'button' && box.content > 1 && spans(box.frame, tree.bounds);
    const isOverlay = fills && drawnSoFar !== undefined && contains(box.frame, drawnSoFar);
    const isNested = open !== undefined && holds(open, box) && part !== 'alert';
    if ((part === 'alert' || part === 'sheet' || isOverlay) && box.content > 0 && !isNested) {
      const frame = panelOf(box, tree.bounds);
      modals.push({ kind: part === 'alert' ? 'alert' : 'sheet', from: box.order, frame, scrim: scrim?.shown });
      open = spans(frame, tree.bounds) ? undefined : box;
      firstOnPage = undefined;
    } else if (firstOnPage && !isNested) {
      const backdrop = backdropOf(box, tree);
      if (backdrop && firstOnPage.order < backdrop.order) {
        modals.push({ kind: 'sheet', from: backdrop.order, frame: box.shown });
        open = box;
      }
    }
    if (box.content === 1 && box.children.length === 0 && !box.bar) firstOnPage ??= box;
    if (box.content === 1 && box.children.length === 0) drawnSoFar = union(drawnSoFar ?? box.shown, box.shown);
    const shade = shadeOf(box, tree);
    if (shade) shades.push(shade);
  }
  if (modals.length === 0 && scrim?.shown) modals.push(sheetBeside(scrim, scrim.shown, boxes, tree));
  return { modals: modals.slice(-MOST_LAYERS), shades: shades.slice(-MOST_LAYERS) };
}

/** The dimmed view behind a sheet that the app drew itself, if the box is one that rises from the bottom edge. */
function backdropOf(box: Box, { bounds, plainViewsTakeTouches }: Tree): Box | undefined {
  if (!isSheetPanel(box, bounds) || bottom(box.frame) < bounds.height - 1) return undefined;
  const backdrop = box.parent?.children.at(-2);
  const { role, part } = backdrop?.node ?? {};
  const takesTouches = role === 'button' || part === 'scrim' || (plainViewsTakeTouches && !role && !part);
  return takesTouches ? backdrop : undefined;
}

/** Descends through the wrappers that fill the screen to the one view that holds the content. */
function panelOf(box: Box, bounds: Rect): Rect {
  const [only, other] = box.children.filter((child) => child.content > 0);
  const fills = (box.shown?.y ?? 0) <= 0 && spans(box.frame, bounds);
  return fills && only?.shown && !other && only.children.length > 0 ? panelOf(only, bounds) : (box.shown ?? box.frame);
}

/** Flutter and Compose leave the page behind a sheet out of the tree, and list the scrim before or after it. */
function sheetBeside(scrim: Box, shown: Rect, boxes: Box[], { bounds, orderIsSure }: Tree): Modal {
  const isFollowed = boxes.some((box) => box.order > scrim.order && box.content > 0 && box.shown);
  const from = isFollowed && orderIsSure ? scrim.order : 0;
  const panel = boxes.find((box) => box.order > from && box.content > 1 && box.shown && !spans(box.frame, bounds));
  let frame = panel?.shown ?? bounds;
  if (bottom(shown) < bounds.height * 0.9) frame = fromEdges(0, bottom(shown), bounds.width, bounds.height);
  return { kind: 'sheet', from, frame, scrim: shown };
}

function shadeOf(box: Box, { bounds, plainViewsTakeTouches }: Tree): Shade | undefined {
  const { frame } = box;
  const { part } = box.node;
  if (part === 'keyboard') return { box, frame, sight: 'under_keyboard' };
  if (part === 'banner') return { box, frame, sight: 'under_banner' };
  // Android's toolbars are known only by name, and may be transparent.
  if (box.bar !== box || box.scroller || !plainViewsTakeTouches || area(frame) === 0) return undefined;
  const top = part === 'nav_bar' && frame.y <= EDGE_GAP ? 0 : frame.y;
  const end = part !== 'nav_bar' && bounds.height - bottom(frame) <= EDGE_GAP ? bounds.height : bottom(frame);
  return {
    box,
    frame: fromEdges(frame.x, top, right(frame), end),
    sight: part === 'tab_bar' ? 'under_tab_bar' : 'under_bar',
  };
}

/** The index of the page that a box is on: 0 for the base, and one more for each modal under or around it. */
export function pageOf(box: Box, { modals }: Layers): number {
  return modals.findLastIndex((modal) => modal.from <= box.order) + 1;
}

export function shadesOver(box: Box, frame: Rect, layers: Layers): Shade[] {
  return layers.shades.filter((shade) => {
    if (!overlaps(shade.frame, frame) || holds(shade.box, box)) return false;
    if (shade.sight === 'under_keyboard' || shade.sight === 'under_banner') return true;
    if (box.bar || pageOf(shade.box, layers) !== pageOf(box, layers)) return false;
    // UIKit lists a bar before the content that scrolls under it.
    const scrolls = box.scroller !== undefined || box.node.scrolls !== undefined;
    return shade.box.order > box.order || (scrolls && holds(shade.box.parent ?? shade.box, box));
  });
}
