import type { Point } from '#contract';
import type { Element, Screen } from '#screen';
import type { Hands } from '../phone.js';
import { type Outcome, wouldDo } from '../tools/handler.js';
import { tapAt } from '../touching/gestures.js';
import { contactWith, type Intent, touching } from './intents.js';
import { type Arguments, objectionToCall } from './tool-rules.js';
import type { Objection } from './words.js';

function withRemark(outcome: Outcome, objection: Objection | undefined): Outcome {
  if (!objection || !('lines' in outcome)) return outcome;
  const fate = objection.rule === 'block' ? 'It would be refused.' : "It would need a person's approval.";
  return { ...outcome, lines: [...outcome.lines, `${fate} ${objection.reason}`] };
}

/** A dry run's answer, with what the policy would say. */
export function wouldAct({ phone }: Hands, screen: Screen, intent: Intent, what: string): Outcome {
  return withRemark(wouldDo(what), phone.gate.concernOf(screen, intent));
}

/** The same for a touch on a target, which a dry run has not brought into view. */
export function wouldTouch(
  hands: Hands,
  { screen, point, element }: { screen: Screen; point: Point; element?: Element },
  what: string,
): Outcome {
  if (!element || element.sight === 'visible') return wouldAct(hands, screen, touching(tapAt(point)), what);
  return withRemark(wouldDo(what), hands.phone.gate.concernAbout(screen, [contactWith(element, screen, 'tap')]));
}

/** Puts every handler behind the rules by tool and argument. */
export function ruled<Handlers extends Record<string, (hands: Hands, args: never) => Promise<Outcome>>>(
  handlers: Handlers,
): Handlers {
  const entries = Object.entries(handlers).map(([tool, handler]) => {
    const behindRules = async (hands: Hands, args: Arguments): Promise<Outcome> => {
      const work = (): Promise<Outcome> => handler(hands, args as never);
      if (args.dry_run !== true) return hands.phone.gate.withRules(hands, tool, args, work);
      return withRemark(await work(), await objectionToCall(hands, tool, args));
    };
    return [tool, behindRules];
  });
  return Object.fromEntries(entries) as Handlers;
}
