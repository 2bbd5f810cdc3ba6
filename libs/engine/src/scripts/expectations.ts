import { type Expectation, ToolError } from '#contract';
import { type Element, findShown, normalise, quote, resolveTarget, type Screen } from '#screen';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { QUIET_MS } from '../seeing/stillness.js';
import { withoutBanner } from '../touching/finding.js';
import { describeTarget, listElements } from '../touching/refusals.js';

export const USUAL_TIMEOUT_SECONDS = 2;

function hasValue(element: Element, value: NonNullable<Expectation['value']>): boolean {
  const wanted = normalise(String(value));
  if (element.checked !== undefined)
    return (element.checked ? ['on', 'true', '1'] : ['off', 'false', '0']).includes(wanted);
  if (['input', 'password', 'slider', 'picker'].includes(element.role)) return (element.value ?? '') === String(value);
  return [element.value ?? [], element.texts].flat().some((text) => normalise(text) === wanted);
}

/** A screen that a banner has replaced, or that may not be seen, does not show that something is gone. */
export function provesAbsence({ phone }: Hands, screen: Screen): boolean {
  return !screen.banner && !phone.scope.isOutside(screen) && screen.blind?.reason !== 'broken';
}

export function holds(hands: Hands, screen: Screen, expectation: Expectation): boolean {
  const { text, id, label, gone, value } = expectation;
  const shown = findShown(screen, { text, id, label });
  if (gone) return shown.length === 0 && provesAbsence(hands, screen);
  return value === undefined ? shown.length > 0 : shown.some((element) => hasValue(element, value));
}

export function whatIsThere({ phone }: Hands, screen: Screen, expectation: Expectation): string {
  const { text, id, label, gone, value } = expectation;
  const named = describeTarget(expectation);
  const shown = findShown(screen, { text, id, label });
  if (gone) return `${named} is still there.`;
  if (value !== undefined && shown.length > 0) {
    return `${named} does not have the value ${quote(String(value))}:${listElements(phone, screen, shown)}`;
  }
  const resolution = resolveTarget(screen, { text, id, label }, phone.refs);
  if (resolution.kind === 'found')
    return `${named} is out of sight:${listElements(phone, screen, [resolution.element])}`;
  const closest = resolution.kind === 'not_found' ? listElements(phone, screen, resolution.closest) : '';
  const alert = screen.alert ? ` The alert ${quote(screen.alert.title)} is in front.` : '';
  return `${named} is not showing.${alert}${closest && ` Closest:${closest}`}`;
}

/** Waits for a screen that `isMet`, and gives the last that was seen. Its time starts once the last action has settled. */
export async function awaitScreen(
  hands: Hands,
  isMet: (screen: Screen) => boolean,
  seconds: number,
): Promise<{ screen: Screen; met: boolean }> {
  const { phone, call } = hands;
  // What held before the action proves nothing until the action has had its effect.
  const before = phone.settling.awaitedSince;
  const isNews = before !== undefined && !isMet(before);
  let screen = await phone.settling.screen(call.signal, { enough: (seen) => isNews && isMet(seen) });

  const startedAt = performance.now();
  for (let reported = 0; ;) {
    screen = await withoutBanner(hands, screen, isMet);
    if (isMet(screen)) return { screen, met: true };
    const waited = (performance.now() - startedAt) / 1000;
    if (waited >= seconds) return { screen, met: false };
    if (waited >= reported + 1) call.report({ progress: ++reported, total: seconds, message: 'Waiting' });
    await pause(QUIET_MS / 2, call.signal);
    screen = await hands.screen();
  }
}

export async function waitUntil(
  hands: Hands,
  expectation: Expectation,
  code: 'timeout' | 'expect_failed',
): Promise<void> {
  const seconds = expectation.timeout ?? USUAL_TIMEOUT_SECONDS;
  const { screen, met } = await awaitScreen(hands, (seen) => holds(hands, seen, expectation), seconds);
  if (met) return;
  hands.phone.scope.check(screen);
  throw new ToolError(code, `After ${seconds} s, ${whatIsThere(hands, screen, expectation)}`);
}
