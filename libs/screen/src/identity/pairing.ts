import type { Element, Screen } from '../model.js';
import { isInput } from '../roles.js';
import { isSamePage } from './same-page.js';
import { groupMarks, isSameApp, surveyOf, withoutNumbers, type Mark, type Survey } from './survey.js';

const SLACK = 2;
/** A page with so few elements cannot have scrolled to other rows. */
const SHORT_PAGE = 6;

/** For each element of the earlier screen that is surely in the later one, the element that it has become. */
export function pairElements(earlier: Survey, now: Survey): Map<Element, Element> {
  const pairs = new Map<Element, Element>();
  const add = (before: Mark[], after: Mark[]): void => {
    for (const [a, b] of new Pairing(before, after).pairs) pairs.set(a.element, b.element);
  };
  if (!isSameApp(earlier, now)) return pairs;
  add(earlier.tabs, now.tabs);
  for (const [index, page] of earlier.pages.entries()) {
    if (isSamePage(earlier, now, index)) add(page.marks, now.pages[index]?.marks ?? []);
  }
  return pairs;
}

/** The same element in a later screen, or nothing if it is gone or its identity is in doubt. */
export function sameElement(element: Element, earlier: Screen, now: Screen): Element | undefined {
  if (earlier === now) return element;
  const [before, after] = [surveyOf(earlier), surveyOf(now)];
  if (earlier.elements.includes(element)) return pairElements(before, after).get(element);
  const namesakes = (screen: Screen): Element[] =>
    screen.regions.filter(({ native }) => native.name === element.native.name && native.type === element.native.type);
  const [found, other] = namesakes(now);
  const isSure = !other && !element.recycled && namesakes(earlier).length === 1;
  return isSure && isSamePage(before, after, element.page) ? found : undefined;
}

/** The nearest elements before and after one, moving with it, whose identity is sure. */
interface Anchors {
  previous?: Mark;
  next?: Mark;
}

/** Pairs the elements of one page. Those that are unique and unchanged anchor the judgement of all the others. */
class Pairing {
  readonly pairs = new Map<Mark, Mark>();
  private readonly taken = new Set<Mark>();
  private anchors = new Map<Mark, Anchors>();

  constructor(
    private before: Mark[],
    private readonly after: Mark[],
  ) {
    this.pairUnique((mark) => mark.signature);
    this.dropLoneNamesakes();
    if (this.pairs.size === before.length) return;
    this.anchors = findAnchors(before, (mark) => this.pairs.has(mark));
    this.pairUnique(
      (mark) => `${mark.name}\n${mark.rowName}`,
      (a, b) => this.hasOnlyChanged(a, b),
    );
    this.pairUnique(
      (mark) => mark.name,
      (a, b) => this.hasOnlyNewCompany(a, b),
    );
    this.pairUnique(
      (mark) => mark.slot,
      (a, b) => this.isOnlyRelabelled(a, b),
    );
    this.pairByPlace();
  }

  private pair(a: Mark, b: Mark): void {
    this.pairs.set(a, b);
    this.taken.add(b);
  }

  /** Pairs those whose key occurs exactly once in each screen. */
  private pairUnique(keyOf: (mark: Mark) => string, test: (a: Mark, b: Mark) => boolean = () => true): void {
    const later = groupMarks(this.after, keyOf);
    for (const [key, [a, twinThen]] of groupMarks(this.before, keyOf)) {
      const [b, twinNow] = later.get(key) ?? [];
      if (a && b && !twinThen && !twinNow && !this.pairs.has(a) && !this.taken.has(b) && test(a, b)) this.pair(a, b);
    }
  }

  /** The one match in a list, among rows that are all strangers, is a namesake from another stretch of the list. */
  private dropLoneNamesakes(): void {
    const [before, after] = [this.before.filter(isScrolled), this.after.filter(isScrolled)];
    const [a, other] = before.filter((mark) => this.pairs.has(mark));
    const b = a && this.pairs.get(a);
    if (!a || !b || other || a.rowName !== '') return;
    const strangers = (marks: Mark[], mark: Mark, known: Mark[]): { above: boolean; below: boolean } => {
      const names = new Set(known.map(({ name }) => name));
      const isStranger = ({ name, element }: Mark): boolean => !names.has(name) && !isInput(element.role);
      const index = marks.indexOf(mark);
      return { above: marks.slice(0, index).some(isStranger), below: marks.slice(index + 1).some(isStranger) };
    };
    const [then, now] = [strangers(before, a, after), strangers(after, b, before)];
    if (!isInputMark(a) && ((then.above && now.above) || (then.below && now.below))) {
      this.pairs.delete(a);
      this.taken.delete(b);
      this.before = this.before.filter((mark) => mark !== a);
    }
  }

  /** For each anchor of `a`, whether `b` stands to it as `a` did. With no anchor, whether it has stayed put. */
  private placeVotes(a: Mark, b: Mark): boolean[] {
    const { previous, next } = this.anchors.get(a) ?? {};
    const shifts = [previous, next].flatMap((anchor) => {
      const moved = anchor && this.pairs.get(anchor);
      return anchor && moved ? shiftOf(anchor, moved) : [];
    });
    const own = shiftOf(a, b);
    return (shifts.length > 0 ? shifts : [{ x: 0, y: 0 }]).map(
      ({ x, y }) => Math.abs(own.y - y) <= SLACK && Math.abs(own.x - x) <= Math.max(SLACK, resizing(a, b)),
    );
  }

  private keepsPlace(a: Mark, b: Mark): boolean {
    return this.placeVotes(a, b).includes(true);
  }

  /** Its label and row are the same, and a further text changed, or was cut off by the edge of its list. */
  private hasOnlyChanged(a: Mark, b: Mark): boolean {
    if (!isScrolled(a)) return true;
    const { previous, next } = this.anchors.get(a) ?? {};
    const isAnchored = previous !== undefined || next !== undefined;
    if (!isAnchored) return this.before.length <= SHORT_PAGE && this.keepsPlace(a, b);
    const [fewer, more] = a.words.length < b.words.length ? [a.words, b.words] : [b.words, a.words];
    return fewer.every((text) => more.includes(text)) || this.keepsPlace(a, b);
  }

  /** It has no twin, and a message or a counter beside it came, went or changed. */
  private hasOnlyNewCompany(a: Mark, b: Mark): boolean {
    if (!this.keepsPlace(a, b)) return false;
    if (a.rowName === '' || b.rowName === '') return true;
    if (a.element.recycled) return false;
    if (isInputMark(a) && b.element.focused) return true;
    // In a list, "Count: 2" is the same row as "Count: 1", but "Item 2" is not the same as "Item 1".
    const mayCount = !isScrolled(a) || /: ?\d/.test(a.rowName);
    return mayCount && withoutNumbers(a.rowName) === withoutNumbers(b.rowName);
  }

  /** It alone has its id, and all around it is as it was: Play became Pause, or a field lost its placeholder. */
  private isOnlyRelabelled(a: Mark, b: Mark): boolean {
    if (!a.element.id || a.rowName !== b.rowName) return false;
    if (isInputMark(a) && (a.label === '' || b.label === '')) return true;
    if (a.element.recycled || a.element.role === 'cell') return false;
    const [indexThen, indexNow] = [this.before.indexOf(a), this.after.indexOf(b)];
    return [-1, 1].every((step) => {
      const neighbour = this.before[indexThen + step];
      const neighbourNow = this.after[indexNow + step];
      return neighbour && neighbourNow ? this.pairs.get(neighbour) === neighbourNow : neighbour === neighbourNow;
    });
  }

  /** Twins, and inputs without a placeholder: the same number between the same anchors, each in its old place. */
  private pairByPlace(): void {
    const numbers = new Map<Mark | undefined, number>();
    for (const [index, [a, b]] of [...this.pairs].entries()) numbers.set(a, index).set(b, index);
    this.anchors = findAnchors(this.before, (mark) => this.pairs.has(mark));
    const anchorsNow = findAnchors(this.after, (mark) => this.taken.has(mark));
    const later = groupByGap(anchorsNow, numbers);
    for (const [key, gap] of groupByGap(this.anchors, numbers)) {
      const gapNow = later.get(key) ?? [];
      // A twin is told from its fellows only by what stands around it, so none of that may have changed.
      const isUnchanged =
        gap.length === gapNow.length && gap.every((a, index) => likeness(a) === likeness(gapNow[index]));
      const [marks, marksNow] = isUnchanged ? [gap, gapNow] : [gap.filter(isInputMark), gapNow.filter(isInputMark)];
      if (marks.length !== marksNow.length) continue;
      for (const [index, a] of marks.entries()) {
        const b = marksNow[index];
        const labelsAgree = b && (a.label === b.label || a.label === '' || b.label === '');
        if (labelsAgree && likeness(a) === likeness(b) && this.keepsPlace(a, b)) this.pair(a, b);
      }
    }
  }
}

/** The marks that are not paired, by the anchors that they lie between. */
function groupByGap(anchors: Map<Mark, Anchors>, numbers: Map<Mark | undefined, number>): Map<string, Mark[]> {
  return groupMarks([...anchors.keys()], (mark) => {
    const { previous, next } = anchors.get(mark) ?? {};
    return `${numbers.get(previous)} ${numbers.get(next)} ${isScrolled(mark)}`;
  });
}

/** An input's label is left out, since a placeholder goes when the input is filled. */
function likeness(mark: Mark | undefined): string | undefined {
  return mark && isInputMark(mark) ? `${mark.slot}\n${mark.rowName}` : mark?.signature;
}

function isInputMark({ element }: Mark): boolean {
  return isInput(element.role);
}

function isScrolled({ element }: Mark): boolean {
  return element.scrollers.length > 0;
}

function shiftOf({ element: a }: Mark, { element: b }: Mark): { x: number; y: number } {
  return { x: b.frame.x - a.frame.x, y: b.frame.y - a.frame.y };
}

/** A text that is centred or set to the right starts elsewhere when its length changes. */
function resizing({ element: a }: Mark, { element: b }: Mark): number {
  return Math.abs(a.frame.width - b.frame.width);
}

/** The anchors of each mark that is not paired. Only what moves with it can anchor it. */
function findAnchors(marks: Mark[], isPaired: (mark: Mark) => boolean): Map<Mark, Anchors> {
  const anchors = new Map<Mark, Anchors>(marks.filter((mark) => !isPaired(mark)).map((mark) => [mark, {}]));
  for (const side of ['previous', 'next'] as const) {
    const latest = new Map<unknown, Mark>();
    for (const mark of side === 'previous' ? marks : marks.toReversed()) {
      const [scroller] = mark.element.scrollers;
      const entry = anchors.get(mark);
      if (entry) entry[side] = latest.get(scroller);
      else latest.set(scroller, mark);
    }
  }
  return anchors;
}
