import { errorResult, Mismatch, type Step, type StepResult, type ToolError } from '#contract';
import type { Performed } from './player.js';
import { stepTitle } from './step-title.js';

/** `isLast` says that no step follows. */
export type OnStep = (result: StepResult, about: { step: Step; isLast: boolean }) => Promise<void> | void;

/**
 * Numbers the results of steps and hands them on. The newest is held until the next step begins, since only then is it
 * known whether it was the last, or whether its failure is forgiven.
 */
export class Results {
  private held?: { result: StepResult; step: Step };
  private readonly failures = new Map<ToolError, StepResult>();
  private startedAt = performance.now();

  constructor(
    private number: number,
    private readonly onStep: OnStep,
  ) {}

  /** The number of the last result. */
  get newest(): number {
    return this.number - 1;
  }

  async add(step: Step, file: string | undefined, { message, skipped, ...performed }: Performed): Promise<StepResult> {
    const durationMs = Math.round(performance.now() - this.startedAt);
    await this.release();
    const { picture, drift, typed, comparison } = performed;
    const place = { number: this.number++, file, line: step.line, title: step.label ?? stepTitle(step) };
    const status = skipped ? 'skipped' : 'passed';
    this.held = { step, result: { ...place, status, message, durationMs, picture, drift, typed, comparison } };
    this.startedAt = performance.now();
    return this.held.result;
  }

  /** A failure belongs to the innermost step that it passes through. */
  async fail(step: Step, file: string | undefined, error: ToolError): Promise<void> {
    if (this.failures.has(error)) return;
    const comparison = error instanceof Mismatch ? error.comparison : undefined;
    const result = await this.add(step, file, { message: errorResult(error.code, error.message).text, comparison });
    result.status = 'failed';
    this.failures.set(error, result);
  }

  failureOf(error: ToolError): StepResult | undefined {
    return this.failures.get(error);
  }

  forgive(error: ToolError, message: string): void {
    const result = this.held?.result;
    if (result && result === this.failures.get(error)) Object.assign(result, { status: 'skipped', message });
    this.failures.delete(error);
  }

  async release(isLast = false): Promise<void> {
    const { held } = this;
    if (!held) return;
    this.held = undefined;
    const releasedAt = performance.now();
    await this.onStep(held.result, { step: held.step, isLast });
    this.startedAt += performance.now() - releasedAt;
  }
}
