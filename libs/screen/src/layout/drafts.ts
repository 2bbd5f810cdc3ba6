import type { Rect } from '#contract';
import { area, bottom, contains, intersect, union } from '../geometry.js';
import type { Role } from '../model.js';
import { isControl, isField, isInput, isToggle } from '../roles.js';
import { normalise } from '../text.js';
import { isUnlisted, sameFrame, type Box } from './boxes.js';
import { inReadingOrder } from './reading-order.js';

/** The nodes that will make one element. */
export interface Draft {
  role: Role;
  box: Box;
  /** The nodes folded into it: its texts, pictures and wrappers. */
  folded: Box[];
  /** The node that holds its state and takes its touch: the switch of a row, else its own. */
  actor: Box;
  /** The control that it is nested in. */
  owner?: Draft;
  /** The smallest container in which it stands beside a text. */
  group?: Draft[];
}

/** Drafts that stay together in reading order. */
interface Block {
  drafts: Draft[];
  frame: Rect;
}

/** A control larger than this share of the screen is a backdrop or a map: what it holds is listed apart. */
const LARGEST_ROW = 0.45;
const LARGEST_GROUP = 24;
const TALLEST_GROUP = 160;
/** A control without words is a wrapper when the controls in it fill this share of it. */
const WRAPPER_FILL = 0.4;

/** Folds the tree into the lines of an answer, in reading order. */
export function draftElements(root: Box, bounds: Rect): { drafts: Draft[]; regions: Draft[] } {
  const regions: Draft[] = [];

  function visit(box: Box, owner: Draft | undefined): Block | undefined {
    if (isUnlisted(box.node)) return undefined;
    const role = roleOf(box, owner);
    if (owner && foldsInto(owner, box, role)) {
      fold(owner, box, role);
      return visitChildren(box, owner);
    }
    if (!role) {
      // In WDA's XML an id may pass for a label, so a label that only echoes still names its view.
      if (box.node.id !== undefined || box.echoes) regions.push(newDraft(box.node.role ?? 'view', box));
      return visitChildren(box, undefined);
    }
    const draft = newDraft(role, box);
    const isRow = isControl(role) && !box.holdsScroller && area(box.frame) < area(bounds) * LARGEST_ROW;
    const folds = isRow || isField(role) || (role === 'text' && box.node.role === 'text' && box.content <= 2);
    const inner = visitChildren(box, folds ? draft : undefined);
    const nested = absorbSwitch(draft, inner?.drafts ?? []);
    if (isWrapper(draft, nested, folds)) {
      if (box.node.name) regions.push(draft);
      return inner;
    }
    if (isRow) for (const control of nested) control.owner ??= draft;
    return { drafts: [draft, ...nested], frame: box.frame };
  }

  function visitChildren(box: Box, owner: Draft | undefined): Block | undefined {
    const blocks: Block[] = [];
    for (const child of box.children) {
      const block = visit(child, owner);
      if (block) blocks.push(block);
    }
    const block = blocks.length > 1 ? join(blocks, box) : blocks[0];
    if (!block || !box.node.scrolls || !box.shown) return block;
    // A list may reach under the bar that is read before it.
    const top = Math.max(box.shown.y, block.frame.y, barBottom(box));
    return { drafts: block.drafts, frame: { ...box.shown, y: top, height: Math.max(1, bottom(box.shown) - top) } };
  }

  return { drafts: visit(root, undefined)?.drafts ?? [], regions };
}

function barBottom(list: Box): number {
  for (let box = list.parent; box; box = box.parent) {
    const first = box.children[0];
    if (first?.node.part === 'nav_bar') return bottom(first.frame);
  }
  return 0;
}

function newDraft(role: Role, box: Box): Draft {
  return { role, box, folded: [], actor: box };
}

function roleOf(box: Box, owner: Draft | undefined): Role | undefined {
  const { node } = box;
  const says = (node.text ?? node.value ?? (box.echoes ? undefined : node.label)) !== undefined;
  if (isControl(node.role)) return says || box.content > 1 || area(box.frame) > 0 ? node.role : undefined;
  // A small view with an id, whose label sums up its texts, is most likely a touchable row.
  const isNamedRow = box.echoes && node.id && node.type === 'XCUIElementTypeOther' && box.frame.height <= TALLEST_GROUP;
  if (isNamedRow && !node.role && !owner && !box.holdsScroller) return 'view';
  if (!says) return undefined;
  // Maps and charts draw their markers themselves, and describe each to a screen reader.
  const canvas = box.parent?.node;
  if (node.role === 'text' && !node.text && !owner && canvas?.role === 'button' && canvas.label) return 'view';
  if (node.role) return node.role;

  // React Native's touchables are plain views with a label.
  return box.content === 1 && !node.part && !node.scrolls && !owner ? 'view' : 'text';
}

function foldsInto(owner: Draft, box: Box, role: Role | undefined): boolean {
  if (!isControl(role)) return !box.node.scrolls;
  if (owner.role === 'text') return false;
  if (box.node.passive) return !isToggle(role) || owner.actor === owner.box;
  const label = normalise(box.node.label ?? box.node.text ?? '');
  const ownerLabel = normalise(owner.box.node.label ?? owner.box.node.text ?? '');
  const repeats = label === '' || ownerLabel === '' || label === ownerLabel;
  if (sameFrame(owner.box, box)) return repeats && (!isField(owner.role) || role === owner.role);
  if (role === owner.role && isToggle(role)) return repeats;
  // A link or button that is drawn inside its own touch area.
  return label !== '' && label === ownerLabel && !isField(role) && !isField(owner.role);
}

function fold(owner: Draft, box: Box, role: Role | undefined): void {
  owner.folded.push(box);
  if (!role || !isControl(role)) return;
  if (isField(role) || (!box.node.passive && contains(owner.actor.frame, box.frame, 2) && !isField(owner.role))) {
    owner.actor = box;
  }
  if (isField(role) || (role === 'button' && box.node.passive && owner.role === 'cell')) owner.role = role;
}

/** A row whose one control is a switch is that switch. A row that does something else when touched stays apart. */
function absorbSwitch(row: Draft, nested: Draft[]): Draft[] {
  const [only, other] = nested;
  if (!only || other || !isToggle(only.role) || isField(row.role)) return nested;
  const isTableCell = row.box.node.type === 'XCUIElementTypeCell' && only.role === 'switch';
  if (!isTableCell) return nested;
  row.role = only.role;
  row.actor = only.actor;
  row.folded = row.folded.concat(only.box, only.folded);
  return [];
}

/** A control that says nothing and only holds others. */
function isWrapper(draft: Draft, nested: Draft[], folds: boolean): boolean {
  if (nested.length === 0 || isField(draft.role)) return false;
  const speaks = ({ node, echoes }: Box): boolean => (node.text ?? (echoes ? undefined : node.label)) !== undefined;
  if (speaks(draft.box) || draft.folded.some(speaks)) return false;
  if (!folds || nested.some(({ role }) => isInput(role))) return true;
  const filled = nested.reduce((sum, { box }) => sum + area(intersect(box.frame, draft.box.frame)), 0);
  return filled >= area(draft.box.frame) * WRAPPER_FILL;
}

function join(blocks: Block[], container: Box): Block {
  const drafts = inReadingOrder(blocks).flatMap((block) => block.drafts);
  const frames = blocks.map((block) => block.frame).filter((frame) => area(frame) > 0);
  const frame = frames.length > 0 ? frames.reduce(union) : container.frame;
  if (isGroup(container, drafts, frame)) for (const draft of drafts) draft.group ??= drafts;
  return { drafts, frame };
}

/** A row or card, as opposed to a list, or the view that holds all of a list's content. */
function isGroup(container: Box, drafts: Draft[], frame: Rect): boolean {
  const { scroller } = container;
  if (container.node.scrolls || drafts.length > LARGEST_GROUP || !drafts.some(({ role }) => role === 'text')) {
    return false;
  }
  if (!scroller) return frame.height <= TALLEST_GROUP;
  return container.item !== undefined || container.content < scroller.content || frame.height <= TALLEST_GROUP;
}
