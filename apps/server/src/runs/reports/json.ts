import { LIMITS } from '#contract';
import type { ReportSource } from './source.js';

/** An object's JSON, left open for one more member. */
function opened(value: object, member: string): string {
  return `${JSON.stringify(value).slice(0, -1)},"${member}":[`;
}

/** The run as the API gives it, with each attempt's steps. One attempt or step a line. */
export async function* jsonReport(source: ReportSource): AsyncGenerator<string> {
  const { attempts, ...run } = source.run;
  yield opened(run, 'attempts');
  for (const [index, attempt] of attempts.entries()) {
    yield `${index > 0 ? ',' : ''}\n${opened(attempt, 'steps')}`;
    let after: number | undefined;
    for (let isFull = true; isFull;) {
      const steps = await source.steps(attempt, LIMITS.stepPage, after);
      const lines = steps.map((step) => `\n  ${JSON.stringify(step)}`);
      if (lines.length > 0) yield `${after === undefined ? '' : ','}${lines.join(',')}`;
      after = steps.at(-1)?.number;
      isFull = steps.length === LIMITS.stepPage;
    }
    yield ']}';
  }
  yield '\n]}\n';
}
