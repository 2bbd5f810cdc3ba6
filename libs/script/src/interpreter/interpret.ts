import { type Condition, errorResult, type Expectation, type Step, type StepResult, ToolError } from '#contract';
import { stepTitle } from './step-title.js';
import { typedCharacters } from './typed.js';

/** A phone, as a script sees it. Each method reports a failure by throwing a `ToolError`. */
export interface Player {
  /** Calls the step's tool, and says what it did. An optional step does not wait for its target. */
  perform(step: Step): Promise<string>;
  /** Checks once, without waiting. */
  holds(condition: Condition): Promise<boolean>;
  /** Waits for the expectation up to its timeout. */
  expect(expectation: Expectation): Promise<void>;
}

export interface Interpretation {
  results: StepResult[];
  /** Why the last of `results` failed. */
  error?: ToolError;
}

type Ending = Pick<StepResult, 'status' | 'message'> & { error?: ToolError };

async function play(step: Step, player: Player): Promise<Ending> {
  try {
    if (step.if && !(await player.holds(step.if))) return { status: 'skipped', message: 'Its "if" does not hold.' };
    const message = await player.perform(step);
    if (step.expect) await player.expect(step.expect);
    return { status: 'passed', message };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    if (step.optional && error.code === 'not_found')
      return { status: 'skipped', message: 'It is optional, and what it needs is not showing.' };
    return { status: 'failed', message: errorResult(error.code, error.message).text, error };
  }
}

/** Plays steps in order, up to the first that fails. */
export async function interpret(
  steps: readonly Step[],
  player: Player,
  options: { firstNumber: number; onStep(result: StepResult, isLast: boolean): Promise<void> | void },
): Promise<Interpretation> {
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    const startedAt = performance.now();
    const { error, ...ending } = await play(step, player);
    const result: StepResult = {
      number: options.firstNumber + index,
      line: step.line,
      title: stepTitle(step),
      durationMs: Math.round(performance.now() - startedAt),
      typed: (ending.status === 'passed' && typedCharacters(step)) || undefined,
      ...ending,
    };
    results.push(result);
    await options.onStep(result, error !== undefined || index === steps.length - 1);
    if (error) return { results, error };
  }
  return { results };
}
