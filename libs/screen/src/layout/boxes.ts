import type { Rect } from '#contract';
import { area, contains, intersect, overlaps } from '../geometry.js';
import { isControl } from '../roles.js';
import type { Node, Part, Tree } from '../source/tree.js';
import { wordsOf } from '../text.js';

/** A node in its place on the screen. */
export interface Box {
  node: Node;
  parent?: Box;
  children: Box[];
  /** Its place in the order of drawing. Its descendants follow it, up to and including `last`. */
  order: number;
  last: number;
  frame: Rect;
  /** What the screen and the lists around it leave of its frame. */
  shown?: Rect;
  /** The nearest ancestor that scrolls. */
  scroller?: Box;
  /** The nearest bar or banner that it is part of. */
  bar?: Box;
  /** The drawer that it is part of, when that may be shut. */
  drawer?: Box;
  /** The item of a recycling list that it is part of. */
  item?: Box;
  /** How many texts and controls it holds, itself included. */
  content: number;
  holdsScroller: boolean;
  /** Its label only repeats what its descendants say, as React Native's do all the way up the tree. */
  echoes: boolean;
}

const BARS = new Set<Part | undefined>(['nav_bar', 'tab_bar', 'toolbar', 'banner']);

export function holds(outer: Box, inner: Box): boolean {
  return outer.order <= inner.order && inner.order <= outer.last;
}

export function isUnlisted({ part }: Node): boolean {
  return part === 'chrome' || part === 'keyboard' || part === 'scrim';
}

/** Every box of the tree in the order of drawing. The insides of what is never listed are left out. */
export function placeBoxes({ root, bounds }: Tree): [Box, ...Box[]] {
  const boxes: Box[] = [];

  function place(node: Node, parent: Box | undefined, clip: Rect | undefined, cell: Box | undefined): Box {
    // The children of a cell that is not laid out keep the frames they had when it was last in use.
    const strayed = cell && !cell.shown && !overlaps(cell.frame, node.frame);
    const frame = strayed ? cell.frame : node.frame;
    const box: Box = {
      node,
      parent,
      children: [],
      order: boxes.length,
      last: boxes.length,
      frame,
      shown: clip && intersect(frame, clip),
      scroller: parent?.node.scrolls ? parent : parent?.scroller,
      bar: parent?.bar,
      drawer: parent?.drawer,
      item: parent?.item,
      content: 0,
      holdsScroller: false,
      echoes: false,
    };
    // iOS 26 has toolbars as large as the screen, which hold floating buttons and hide nothing.
    if (BARS.has(node.part) && area(frame) < area(bounds) / 2) box.bar = box;
    if (node.part === 'drawer') box.drawer = box;
    if (parent?.node.scrolls?.recycles) box.item = box;
    boxes.push(box);
    if (isUnlisted(node)) return box;

    const clips = node.scrolls !== undefined || (box.bar === box && !box.shown);
    const innerClip = clips && area(frame) > 0 ? box.shown : clip;
    for (const child of node.children) {
      const placed = place(child, box, innerClip, node.role === 'cell' ? box : cell);
      box.children.push(placed);
      box.content += placed.content;
      box.holdsScroller ||= placed.holdsScroller || (child.scrolls !== undefined && placed.content > 0);
    }
    if (isControl(node.role) || (node.text ?? node.label ?? node.value)) box.content += 1;
    box.last = boxes.length - 1;
    return box;
  }

  const top = place(root, undefined, bounds, undefined);
  markEchoes(boxes);
  return [top, ...boxes.slice(1)];
}

/** Walks back to front once, remembering for each word the earliest box that says it. */
function markEchoes(boxes: Box[]): void {
  const speakers = new Map<string, number>();
  let indexedFrom = boxes.length;
  for (const box of boxes.toReversed()) {
    const { label } = box.node;
    if (!label || box.children.length === 0) continue;
    for (const inner of boxes.slice(box.order + 1, indexedFrom).reverse()) {
      if (inner.echoes || area(inner.frame) === 0) continue;
      const { text = '', label: innerLabel = '', value = '' } = inner.node;
      for (const word of wordsOf(`${text} ${innerLabel} ${value}`)) speakers.set(word, inner.order);
    }
    indexedFrom = box.order + 1;
    const words = wordsOf(label);
    box.echoes = words.length > 0 && words.every((word) => (speakers.get(word) ?? Infinity) <= box.last);
  }
}

export function sameFrame(a: Box, b: Box): boolean {
  return contains(a.frame, b.frame, 2) && contains(b.frame, a.frame, 2);
}
