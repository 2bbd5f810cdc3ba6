import { type Step, type StepResult, type ToolArgs, ToolError, toolNamed } from '#contract';
import { interpret, readSteps, stepTitle } from '#script';
import { answerChanges } from '../answering/answer.js';
import type { Hands } from '../phone.js';
import { type Handler, type Outcome, wordsOf } from '../tools/handler.js';
import { handle, playerFor } from './player.js';

function traceLine({ number, status, title, message }: StepResult): string {
  return status === 'skipped' ? `${number}. Skipped ${title}. ${message}` : `${number}. ${message}`;
}

/** Later steps depend on what earlier ones would do, so only the first can be tried against the screen. */
async function rehearse(hands: Hands, steps: Step[]): Promise<Outcome> {
  const [first] = steps;
  const canTry = first && !first.if && !first.optional && 'dry_run' in toolNamed(first.tool).input.shape;
  const tried = canTry ? wordsOf(await handle(hands, { ...first, args: { ...first.args, dry_run: true } })) : undefined;
  const lines = steps.map((step, index) => `${index + 1}. ${(index === 0 && tried) || stepTitle(step)}`);
  return { lines: ['The steps are well formed, and none was done.', ...lines] };
}

/** Steps that only read are there for what they say. */
function isWorthTelling(result: StepResult, step: Step | undefined, { trace }: ToolArgs<'run'>): boolean {
  const onlyReads =
    step?.tool === 'look' || step?.tool === 'apps' || step?.args.action === 'text' || step?.args.dry_run;
  return Boolean(trace || onlyReads || result.status === 'skipped');
}

export const run: Handler<'run'> = async (hands, args) => {
  const steps = readSteps(args.steps);
  if (args.dry_run) return rehearse(hands, steps);

  const told: string[] = [];
  const { results, error } = await interpret(steps, playerFor(hands.phone, hands.call), {
    firstNumber: 1,
    async onStep(result, isLast) {
      const { number, title, status } = result;
      hands.call.report({ progress: number, total: steps.length, message: title });
      if (status !== 'failed' && isWorthTelling(result, steps[number - 1], args)) told.push(traceLine(result));
      if (args.trace && status === 'passed' && !isLast) told.push(...(await answerChanges(hands, {}, false)).lines);
    },
  });
  const failed = error && results.at(-1);
  if (error && failed) {
    const place = `Step ${failed.number} of ${steps.length} (${failed.title})`;
    throw new ToolError(
      error.code,
      [`${error.message}`, `${place} failed; the ones before it were done.`, ...told].join('\n'),
    );
  }
  const done = results.filter(({ status }) => status === 'passed').length;
  const acted = [`Did ${done} of ${steps.length} steps.`, ...told].join('\n');
  return { acted, screenshot: args.steps.some((step) => step.screenshot === true) };
};
