// Chooses what a recorded step expects, from the screens around it.
import type { Anchor, Expectation } from '#contract';
import { type Element, findShown, isToggle, sameElement, type Screen } from '#screen';
import type { Phone } from '../phone.js';
import { isSteadyText, steadyNamesOf } from './naming.js';

/** For a step whose screen was still loading when it had been waited out. */
const LOADING_TIMEOUT_SECONDS = 15;
/** The first few are on a smaller screen too. */
const MOST_CONSIDERED = 40;

export interface Effect {
  before: Screen;
  after: Screen;
  /** What was touched, on `before`. */
  element?: Element;
}

function shows(screen: Screen, name: Anchor): boolean {
  return findShown(screen, name).length > 0;
}

/** The system words its own things differently on each platform, and a way back is not drawn on all. */
function appsOwn(screen: Screen): Element[] {
  if (screen.alert?.bySystem || screen.banner) return [];
  const isInFront = ({ sight, page }: Element): boolean => sight === 'visible' && page === screen.pages.length - 1;
  return screen.elements
    .filter((element) => isInFront(element) && element !== screen.back && !screen.alert?.buttons.includes(element))
    .slice(0, MOST_CONSIDERED);
}

/** Ids before words, and a page's fixed parts before the rows of its list, which are data. */
function namesAmong(phone: Phone, elements: Element[]): Anchor[] {
  const fixedFirst = elements.toSorted((a, b) => Number(a.recycled) - Number(b.recycled));
  const names = fixedFirst.flatMap((element) => steadyNamesOf(phone, element).slice(0, 2));
  return [...names.filter(({ id }) => id), ...names.filter(({ id }) => !id)];
}

/** `later` is the screen as the next step began, on which what was only passing is gone. */
function whatCame(phone: Phone, { before, after }: Effect, later: Screen): Expectation | undefined {
  // What scrolled into view, or came out from under the keyboard, depends on the size of the phone.
  const isNew = (element: Element, screen: Screen): boolean => {
    const then = sameElement(element, screen, before);
    return then === undefined || then.texts.join() !== element.texts.join();
  };
  const newOn = (screen: Screen): Anchor[] => {
    const elements = appsOwn(screen).filter((element) => isNew(element, screen));
    return namesAmong(phone, elements).filter((name) => !shows(before, name));
  };
  if (!after.loading) return newOn(after).find((name) => shows(later, name));
  const [loaded] = later.loading ? [] : newOn(later);
  return loaded && { ...loaded, timeout: LOADING_TIMEOUT_SECONDS };
}

function whatWent(phone: Phone, { before, after, element }: Effect, later: Screen): Expectation | undefined {
  const title = before.alert?.title ?? '';
  const names = [
    ...(title && isSteadyText(title) ? [{ label: title }] : []),
    ...(element && !sameElement(element, before, after) ? steadyNamesOf(phone, element) : []),
    ...(before.title === after.title && before.pages.length === after.pages.length
      ? []
      : namesAmong(phone, appsOwn(before))),
  ];
  const name = names.find((it) => shows(before, it) && !shows(after, it) && !shows(later, it));
  return name && { ...name, gone: true };
}

/** That a switch or a field holds what it does now, if it has a name of its own. */
export function heldBy(phone: Phone, screen: Screen, element: Element): Expectation | undefined {
  const value = isToggle(element.role) ? (element.checked ? 'on' : 'off') : element.value;
  const isItsOwn = (name: Anchor): boolean => {
    const shown = findShown(screen, name);
    return shown.includes(element) && shown.every((other) => other === element || other.role === 'text');
  };
  const name = steadyNamesOf(phone, element).find(isItsOwn);
  return name && value !== undefined ? { ...name, value } : undefined;
}

/** What the step brought, or else what it took away. Nothing if all that changed is volatile. */
export function checkOf(phone: Phone, effect: Effect, later: Screen): Expectation | undefined {
  const { before, after } = effect;
  if (before.fingerprint === after.fingerprint || [after, later].some((it) => phone.scope.isOutside(it))) return;
  // A prompt that the system raises hides the app, and the step that answers it waits for it.
  if (after.alert?.bySystem) return undefined;
  return whatCame(phone, effect, later) ?? whatWent(phone, effect, later);
}
