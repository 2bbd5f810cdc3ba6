import type { Rect } from '#contract';
import { area, contains, right } from '../geometry.js';
import { findNode, spans, type Node } from './tree.js';

/** A page or a drawer takes at least this share of the screen. */
const PAGE_SHARE = 0.4;
/** The pages of one stack that are compared with the one in front. */
const DEEPEST_STACK = 16;

/**
 * An app that adds a fragment over another, without hiding it, leaves both in the tree. Like an activity that is
 * behind another, the page behind is left out. Of two views in one place, Android lists the newer one last.
 */
export function markStacks(node: Node, bounds: Rect, orderIsSure: boolean): void {
  const isLarge = ({ frame }: Node): boolean => area(frame) >= area(bounds) * PAGE_SHARE;
  const large = node.children.filter(isLarge);
  const pages = large.slice(-DEEPEST_STACK).filter((child) => !child.part && holdsWords(child));
  const front = pages.pop();
  if (front && pages.length > 0) {
    const listOf = (page: Node): Node | undefined =>
      findNode(page, (inner) => inner.scrolls !== undefined && isLarge(inner) && holdsWords(inner));
    const list = listOf(front);
    // One that fills the screen may be a sheet with its backdrop, which is a layer over a page that stays.
    const swallowsTouches = front.role === 'button' && !spans(front.frame, bounds);
    for (const page of pages.filter(({ frame }) => isSameFrame(frame, front.frame))) {
      const listBehind = list && listOf(page);
      if (swallowsTouches || (listBehind && isSameFrame(list.frame, listBehind.frame))) page.part = 'chrome';
    }
    // Some apps keep a shut drawer in its place beneath the page, and slide the page aside to open it.
    for (const page of pages) if (list && isDrawerOf(page, front, bounds)) page.part = 'chrome';
    if (pages.some((page) => isDrawerOf(front, page, bounds))) front.part = orderIsSure ? 'sheet' : 'drawer';
  }
  for (const child of large) markStacks(child, bounds, orderIsSure);
}

function holdsWords(node: Node): boolean {
  return node.children.some((child) => (area(child.frame) > 0 && (child.text ?? child.label)) || holdsWords(child));
}

function isSameFrame(a: Rect, b: Rect): boolean {
  return contains(a, b, 2) && contains(b, a, 2);
}

/** As tall as the page, against one of its sides, and sharing room with its words, which a side pane is not. */
function isDrawerOf({ frame }: Node, page: Node, bounds: Rect): boolean {
  const gaps = [frame.x - page.frame.x, right(page.frame) - right(frame)];
  const isAtOneSide = Math.abs(Math.min(...gaps)) < 1 && Math.max(...gaps) > 16;
  if (!isAtOneSide || !spans(page.frame, bounds) || frame.height < page.frame.height * 0.9) return false;
  const isUnder = (inner: Node): boolean =>
    inner.text !== undefined && area(inner.frame) > 0 && contains(frame, inner.frame);
  return findNode(page, isUnder) !== undefined;
}
