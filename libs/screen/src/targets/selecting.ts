// Maestro's selectors, by the rules of its Filters.kt and of `buildFilter` in Orchestra.kt.
import { DIRECTIONS_FROM_ANCHOR, FLOW_STATES, type FlowSelector, type Rect } from '#contract';
import { centre, contains } from '../geometry.js';
import type { Element, Screen, View } from '../model.js';
import { isControl } from '../roles.js';
import { patternOf } from './patterns.js';

type Test = (view: View) => boolean;

/** Only the top left corners are compared, so "below" need not be in the same column, nor "beside" in the same row. */
const LIES: Record<(typeof DIRECTIONS_FROM_ANCHOR)[number], (frame: Rect, anchor: Rect) => boolean> = {
  below: (frame, anchor) => frame.y > anchor.y,
  above: (frame, anchor) => frame.y < anchor.y,
  leftOf: (frame, anchor) => frame.x < anchor.x,
  rightOf: (frame, anchor) => frame.x > anchor.x,
};

const TRAITS: Record<string, Test> = {
  text: ({ texts }) => texts.length > 0,
  square: ({ frame }) => Math.abs(1 - frame.width / frame.height) < 0.03,
  'long-text': ({ texts }) => (texts[0]?.length ?? 0) > 200,
};

function within(views: View[]): View[] {
  const all: View[] = [];
  const visit = (view: View): void => {
    all.push(view);
    view.children.forEach(visit);
  };
  views.forEach(visit);
  return all;
}

/** The tests that a view passes or fails by itself. */
function ownTests(selector: FlowSelector): Test[] {
  const { text, id, traits, tolerance = 0 } = selector;
  const tests: Test[] = [];
  if (text !== undefined) {
    const fits = patternOf(text);
    tests.push(({ texts }) => texts.some((it) => fits(it) || (it.includes('\n') && fits(it.replaceAll('\n', ' ')))));
  }
  if (id !== undefined) {
    const fits = patternOf(id);
    const isMeant = (it: string): boolean => fits(it) || fits(it.slice(it.lastIndexOf('/') + 1));
    tests.push(({ ids, possibleId }) => ids.some(isMeant) || possibleId === id);
  }
  for (const side of ['width', 'height'] as const) {
    const wanted = selector[side];
    if (wanted !== undefined) tests.push(({ nativeSize }) => Math.abs(nativeSize[side] - wanted) <= tolerance);
  }
  for (const state of FLOW_STATES) {
    if (selector[state] !== undefined) tests.push((view) => view[state] === selector[state]);
  }
  const named = traits?.toLowerCase().replaceAll('_', '-').split(' ') ?? [];
  return [...tests, ...named.flatMap((trait) => TRAITS[trait] ?? [])];
}

/** A view counts only if none inside it does. */
function deepest(views: View[], tests: Test[]): View[] {
  return views.flatMap((view) => {
    const inner = deepest(view.children, tests);
    return inner.length === 0 && tests.every((test) => test(view)) ? [view] : inner;
  });
}

/** iOS leaves out what a sheet hides. What an alert dims, or the keyboard covers, counts as on the screen. */
function isBehindSheet({ sheet, pages }: Screen, view: View): boolean {
  if (!sheet || !contains(sheet.frame, centre(view.frame))) return false;
  return view.element().page < pages.findLastIndex(({ kind }) => kind === 'sheet');
}

/** They keep the tree's order, as in Maestro, where the nearest does not come first. */
function related(screen: Screen, roots: View[], selector: FlowSelector, candidates: View[]): View[] {
  let views = candidates;
  for (const direction of DIRECTIONS_FROM_ANCHOR) {
    const anchors = selector[direction] && matching(screen, roots, selector[direction]);
    if (anchors) views = views.filter(({ frame }) => anchors.some((anchor) => LIES[direction](frame, anchor.frame)));
  }
  if (selector.containsChild) {
    const wanted = new Set(matching(screen, roots, selector.containsChild));
    views = views.filter(({ children }) => children.some((child) => wanted.has(child)));
  }
  for (const descendant of selector.containsDescendants ?? []) {
    const wanted = new Set(matching(screen, roots, descendant));
    views = views.filter(({ children }) => within(children).some((view) => wanted.has(view)));
  }
  return views;
}

function matching(screen: Screen, top: View[], selector: FlowSelector): View[] {
  const roots = selector.childOf ? matching(screen, top, selector.childOf).slice(0, 1) : top;
  const tests = ownTests(selector);
  const own = tests.length > 0 ? deepest(roots, tests) : within(roots);
  // A label that spells the id must not rival the id that the app really gave.
  const hasRealId = selector.id !== undefined && own.some(({ ids }) => ids.length > 0);
  const shown = own.filter((view) => (!hasRealId || view.ids.length > 0) && !isBehindSheet(screen, view));
  const views = related(screen, roots, selector, shown);
  if (selector.index === undefined) return views.sort((a, b) => Number(b.clickable) - Number(a.clickable));
  const chosen = views.sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x).at(selector.index);
  return chosen ? [chosen] : [];
}

function viewOfElement(element: Element): View {
  const { texts, ids, frame, enabled, selected, checked = false, focused, role } = element;
  const states = { enabled, selected, checked, focused, clickable: isControl(role) };
  return { texts, ids, frame, nativeSize: frame, ...states, children: [], element: () => element };
}

/**
 * The view that Maestro would take, except that one in sight wins over one that is covered. A regular expression can
 * make this take very long, so the caller limits its time.
 */
export function select(screen: Screen, selector: FlowSelector): View | undefined {
  const views = matching(screen, screen.views?.() ?? screen.elements.map(viewOfElement), selector);
  const isInFront = (view: View): boolean => !['covered', 'behind_alert'].includes(view.element().sight);
  return views.find(isInFront) ?? views[0];
}
