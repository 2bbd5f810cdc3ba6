import { area, centre, contains } from '../geometry.js';
import type { Element, View } from '../model.js';
import { isControl, isField } from '../roles.js';
import { type Box, holds, isUnlisted } from './boxes.js';
import type { Draft } from './drafts.js';

/** Maestro drops a node that shows less than this, unless it holds one that stays (ViewHierarchy.kt). */
const LEAST_SHARE_SHOWN = 0.1;

function textsOf({ node }: Box, possibleId?: string): string[] {
  // A label that Tapyard finds redundant is kept only in the name.
  const label = node.label ?? possibleId;
  const texts = isField(node.role) ? [node.value, node.text, label] : [node.text, node.value, label];
  return texts.filter((text) => text !== undefined);
}

/** The tree under `root`, as far as it is on the screen. Only Android has a `scale`, and says what is clickable. */
export function viewsOf(root: Box, made: Map<Draft, Element>, make: (draft: Draft) => Element, scale?: number): View[] {
  const owners = new Map(
    [...made].flatMap(([{ box, folded }, element]) => [box, ...folded].map((it) => [it, element])),
  );

  function elementOf(box: Box): Element {
    const middle = centre(box.shown ?? box.frame);
    const inner = (): Element | undefined =>
      [...made].findLast(([draft, { frame }]) => holds(box, draft.box) && contains(frame, middle))?.[1];
    const element = owners.get(box) ?? inner() ?? make({ role: 'view', box, folded: [], actor: box });
    owners.set(box, element);
    return element;
  }

  function visit(box: Box): View[] {
    const { node, frame, shown } = box;
    if (isUnlisted(node) && node.part !== 'scrim') return [];
    const children = box.children.flatMap(visit);
    const isShown = shown !== undefined && area(shown) >= LEAST_SHARE_SHOWN * Math.min(area(frame), area(root.frame));
    if (!isShown && children.length === 0) return [];
    const possibleId = scale === undefined && node.id === undefined ? node.name : undefined;
    const view: View = {
      texts: textsOf(box, possibleId),
      ids: possibleId === undefined ? [node.id, node.name].filter((id) => id !== undefined) : [],
      possibleId,
      frame,
      nativeSize: { width: Math.round(frame.width * (scale ?? 1)), height: Math.round(frame.height * (scale ?? 1)) },
      enabled: node.enabled,
      selected: node.selected,
      checked: node.checked ?? false,
      focused: node.focused,
      clickable: scale !== undefined && isControl(node.role) && !node.passive,
      children,
      element: () => elementOf(box),
    };
    return [view];
  }

  return visit(root);
}
