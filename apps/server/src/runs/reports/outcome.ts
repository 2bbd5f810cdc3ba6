import type { Attempt, Run, StepResult } from '#contract';

export function countIn(run: Run, state: Attempt['state']): number {
  return run.attempts.filter((attempt) => attempt.state === state).length;
}

export function totalMs(run: Run): number {
  return run.attempts.reduce((sum, attempt) => sum + (attempt.durationMs ?? 0), 0);
}

export function nameStep({ number, line, title }: StepResult): string {
  return `Step ${number}${line ? ` (line ${line})` : ''}: ${title}`;
}

/** Why an attempt did not pass. A failure names its step and line. */
export function whyNotPassed({ state, reason, steps }: Attempt): string {
  const step = state === 'failed' ? steps.findLast(({ status }) => status === 'failed') : undefined;
  return step ? `${nameStep(step)}: ${step.message}` : (reason ?? 'No reason was given.');
}
