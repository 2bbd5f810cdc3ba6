import type { Attempt, Run, StepResult, Verdict } from '#contract';
import { describeWait } from '../farm/leasing.js';
import { print } from '../terminal/output.js';

const STEP_MARKS = { passed: '✓', failed: '✗', skipped: '-' };
const VERDICT_WORDS: Record<Verdict, string> = {
  passed: 'passed',
  failed: 'failed',
  infra: 'could not run',
  cancelled: 'cancelled',
};

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function indented(text: string): string {
  return text.replace(/^/gm, '      ');
}

function describeStart({ script, device }: Attempt): string {
  return `${script.name} (${script.file}) on ${device?.name ?? 'a phone'}`;
}

function describeStep({ status, number, title, message, durationMs }: StepResult): string {
  const line = `  ${STEP_MARKS[status]} ${number}. ${title}`;
  if (status === 'skipped') return `${line} (${message})`;
  return `${line} (${duration(durationMs)})${status === 'failed' ? `\n${indented(message)}` : ''}`;
}

function describeSetback({ script, state, steps, reason }: Attempt): string {
  const step = state === 'failed' ? steps.findLast(({ status }) => status === 'failed') : undefined;
  const place = [script.file ?? script.name, step?.line].filter(Boolean).join(':');
  if (step) return `${place}: step ${step.number} failed: ${step.title}`;
  return `${place}: ${VERDICT_WORDS[state as Verdict]}. ${reason ?? ''}`.trim();
}

/** Prints what is new in each revision of a run. */
export class Progress {
  private readonly stepsShown = new Map<string, number>();
  private attemptInView?: string;
  private waitShown?: string;

  show(run: Run): void {
    for (const attempt of run.attempts) {
      const fresh = attempt.steps.slice(this.stepsShown.get(attempt.id));
      if (fresh.length === 0) continue;
      this.stepsShown.set(attempt.id, attempt.steps.length);
      if (this.attemptInView !== attempt.id) print(describeStart(attempt));
      this.attemptInView = attempt.id;
      for (const step of fresh) print(describeStep(step));
    }
    const reason = waitingAttempt(run)?.reason;
    if (reason && reason !== this.waitShown) {
      print(describeWait({ reason }));
      this.waitShown = reason;
    }
  }

  summarize({ attempts }: Run, elapsedMs: number): void {
    const counts = Object.entries(VERDICT_WORDS)
      .map(([verdict, word]) => ({ word, count: attempts.filter(({ state }) => state === verdict).length }))
      .filter(({ count }) => count > 0)
      .map(({ word, count }) => `${count} ${word}`);
    const setbacks = attempts.filter(({ state }) => state !== 'passed').map(describeSetback);
    print(['', ...setbacks, `${counts.join(', ')} in ${duration(elapsedMs)}.`].join('\n'));
  }
}

/** The next script, when the run has one waiting and none on a phone. */
export function waitingAttempt({ attempts }: Run): Attempt | undefined {
  if (attempts.some(({ state }) => state === 'running')) return undefined;
  return attempts.find(({ state }) => state === 'queued');
}
