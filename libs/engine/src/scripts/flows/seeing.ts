import { type FlowSelector, namingKeysOf, ToolError } from '#contract';
import { quote, resolveTarget, type Screen, select, type View } from '#screen';
import { LOOKUP_MS, OPTIONAL_LOOKUP_MS, type Performed, selectorWords } from '#script';
import { illustrate } from '../../answering/pictures.js';
import type { Hands } from '../../phone.js';
import { findBy, type Found } from '../../touching/finding.js';
import { listElements } from '../../touching/refusals.js';
import { awaitScreen, provesAbsence } from '../expectations.js';
import { withTimeLimit } from '../time-limit.js';
import { type Command, notDone, type Turn } from './command.js';

/** Matches a selector against screens, each of them once. */
export function matcherOf(selector: FlowSelector): (screen: Screen) => View | undefined {
  const known = new WeakMap<Screen, View | undefined>();
  return (screen) => {
    if (!known.has(screen)) {
      // Building the views is no part of the time that a match may take.
      screen.views?.();
      known.set(
        screen,
        withTimeLimit(() => select(screen, selector)),
      );
    }
    return known.get(screen);
  };
}

export function notShowing({ phone }: Hands, screen: Screen, selector: FlowSelector): string {
  const { text, id } = selector;
  const target = id === undefined ? { text } : { id };
  const resolution = (id ?? text) ? resolveTarget(screen, target, phone.refs) : undefined;
  const near = resolution?.kind === 'found' ? [resolution.element] : [];
  const closest =
    resolution?.kind === 'not_found'
      ? resolution.closest
      : resolution?.kind === 'ambiguous'
        ? resolution.candidates
        : near;
  const alert = screen.alert ? ` The alert ${quote(screen.alert.title)} is in front.` : '';
  const hint = closest.length > 0 ? ` Closest:${listElements(phone, screen, closest)}` : '';
  return `nothing on the screen matches ${selectorWords(selector)}.${alert}${hint}`;
}

function patienceMs({ optional, idleMs }: Turn): number {
  return Math.max(0, (optional ? OPTIONAL_LOOKUP_MS : LOOKUP_MS) - idleMs);
}

/** Waits for what a selector names to be on the screen, and to stand still. */
export async function findView(turn: Turn, selector: FlowSelector): Promise<Found & { view: View }> {
  const viewOn = matcherOf(selector);
  const refusal = (screen: Screen): ToolError =>
    new ToolError(
      'not_found',
      `After ${Math.round(patienceMs(turn) / 1000)} s, ${notShowing(turn.hands, screen, selector)}`,
    );
  const found = await findBy(turn.hands, {
    resolve(screen) {
      const element = viewOn(screen)?.element();
      return element ? { kind: 'found', element } : { kind: 'not_found', closest: [] };
    },
    meansBanner: () => false,
    patienceMs: () => patienceMs(turn),
    refusal,
  });
  const view = viewOn(found.screen);
  if (!view) throw refusal(found.screen);
  return { ...found, view };
}

async function awaitSight(
  { hands, idleMs }: Turn,
  selector: FlowSelector,
  isWanted: boolean,
  ms: number,
): Promise<Performed> {
  const viewOn = matcherOf(selector);
  const isMet = (screen: Screen): boolean =>
    isWanted ? viewOn(screen) !== undefined : !viewOn(screen) && provesAbsence(hands, screen);
  const { screen, met } = await awaitScreen(hands, isMet, Math.max(0, ms - idleMs) / 1000);
  if (met) return { message: isWanted ? 'It is showing.' : 'It is not showing.' };
  hands.phone.scope.check(screen);
  const why = isWanted ? notShowing(hands, screen, selector) : `${selectorWords(selector)} is still there.`;
  throw new ToolError('expect_failed', `After ${ms / 1000} s, ${why}`);
}

export const assertVisible: Command<'assertVisible'> = async (turn, selector) =>
  namingKeysOf(selector).length > 0 ? awaitSight(turn, selector, true, LOOKUP_MS) : notDone('it names no element.');

export const assertNotVisible: Command<'assertNotVisible'> = (turn, selector) =>
  awaitSight(turn, selector, false, LOOKUP_MS);

export const extendedWaitUntil: Command<'extendedWaitUntil'> = async (turn, { visible, notVisible, timeout }) => {
  const seen = visible && (await awaitSight(turn, visible, true, timeout));
  const gone = notVisible && (await awaitSight(turn, notVisible, false, timeout));
  return { message: [seen?.message, gone?.message].filter(Boolean).join(' ') };
};

export const copyTextFrom: Command<'copyTextFrom'> = async (turn, selector) => {
  const [text = ''] = (await findView(turn, selector)).view.texts;
  return { text, message: `Copied ${quote(text)}.` };
};

export const waitForAnimationToEnd: Command<'waitForAnimationToEnd'> = async ({ hands }, { timeout }) => {
  const { settling } = hands.phone;
  const deadline = performance.now() + timeout;
  let { screen, unsettled } =
    (await settling.finish(hands.call.signal)) ?? (await settling.untilStill(hands.call.signal));
  // A spinner is an animation to Maestro, which compares pictures.
  while ((unsettled || screen.loading) && performance.now() < deadline) {
    ({ screen, unsettled } = await settling.untilStill(hands.call.signal));
  }
  return { message: unsettled || screen.loading ? 'The screen is still moving.' : 'The screen is still.' };
};

export const takeScreenshot: Command<'takeScreenshot'> = async (turn, { cropOn }) => {
  const screen = cropOn ? (await findView(turn, cropOn)).screen : await turn.hands.screen();
  const { picture, lines } = await illustrate(turn.hands, screen, { show: true, peek: true });
  return { picture, message: picture ? 'The picture is in the report.' : lines.join(' ') };
};
