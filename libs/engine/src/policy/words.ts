import type { Policy } from '#contract';
import { hasPhrase, normalise, quote, type Screen } from '#screen';

/** What the policy has against an action. */
export interface Objection {
  rule: 'block' | 'confirm';
  reason: string;
}

/** A text that names what a touch would set off. */
export interface Label {
  text: string;
  /** It may be mere prose, so it counts only if a listed phrase is all that it says. */
  mustEqual?: boolean;
}

/** "Sign-out" is two words, and a soft hyphen makes none. */
function plain(text: string): string {
  return normalise(text).replace(/[ -]+/g, ' ').trim();
}

export function listsFor(policy: Policy, { id, name }: Screen['app']): Pick<Policy, 'confirm' | 'block'> {
  const key = [id, name].find((known) => known !== undefined && Object.hasOwn(policy.apps, known));
  const own = key === undefined ? undefined : policy.apps[key];
  return { confirm: own?.confirm ?? policy.confirm, block: own?.block ?? policy.block };
}

/** The first of `phrases` that stands in one of the labels as whole words. */
export function phraseIn(labels: Label[], phrases: string[]): string | undefined {
  const texts = labels.map(({ text, mustEqual }) => ({ text: plain(text), mustEqual }));
  return phrases.find((phrase) => {
    const wanted = plain(phrase);
    return texts.some(({ text, mustEqual }) => (mustEqual ? text === wanted : hasPhrase(text, wanted)));
  });
}

export function objectionTo(labels: Label[], policy: Policy, app: Screen['app']): Objection | undefined {
  const { confirm, block } = listsFor(policy, app);
  const barred = phraseIn(labels, block);
  if (barred !== undefined) return { rule: 'block', reason: `The project's policy blocks ${quote(barred)}.` };
  const risky = policy.confirmations ? phraseIn(labels, confirm) : undefined;
  return risky === undefined ? undefined : { rule: 'confirm', reason: `The policy asks before ${quote(risky)}.` };
}
