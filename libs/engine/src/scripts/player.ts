import { parseArguments, type Step, ToolError, toolNamed } from '#contract';
import type { Player } from '#script';
import type { Call } from '../call.js';
import { Hands, type Phone } from '../phone.js';
import { type Outcome, wordsOf } from '../tools/handler.js';
import { HANDLERS, type StepTool } from '../tools/index.js';
import { withoutBanner } from '../touching/finding.js';
import { holds, waitUntil } from './expectations.js';

/** Checks a tool's arguments and runs its handler. */
export function handle(hands: Hands, { tool, args }: Pick<Step, 'tool' | 'args'>): Promise<Outcome> {
  const declared = toolNamed(tool);
  if (!Object.hasOwn(HANDLERS, declared.name)) throw new ToolError('bad_params', `${declared.name} cannot be a step.`);
  const handler = HANDLERS[declared.name as StepTool] as (hands: Hands, args: unknown) => Promise<Outcome>;
  return handler(hands, parseArguments(declared, args));
}

/** Plays steps on a phone without building an answer for each. */
export function playerFor(phone: Phone, call: Call): Player {
  // Only the steps themselves count as a script's progress.
  const quiet: Call = { signal: call.signal, report: () => undefined };
  const hands = new Hands(phone, quiet, 'script');
  const hastyHands = new Hands(phone, quiet, 'optional_step');
  return {
    async perform(step) {
      call.signal.throwIfAborted();
      const perform = async (): Promise<string> => wordsOf(await handle(step.optional ? hastyHands : hands, step));
      if (!step.secure || typeof step.args.text !== 'string') return perform();
      await phone.workspace.noteSecret();
      phone.secrets.add(step.args.text);
      const before = await hands.screen();
      return perform().finally(() => phone.secrets.addGains(before, phone.eyes.latest));
    },
    async holds(condition) {
      return holds(hands, await withoutBanner(hands, await hands.screen(), () => false), condition);
    },
    expect: (expectation) => waitUntil(hands, expectation, 'expect_failed'),
  };
}
