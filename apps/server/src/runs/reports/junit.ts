import { create } from 'xmlbuilder2';
import type { Attempt, Run } from '#contract';
import { countIn, nameStep, totalMs, whyNotPassed } from './outcome.js';

type Element = ReturnType<typeof create>;

function seconds(ms = 0): string {
  return (ms / 1000).toFixed(3);
}

/** xmlbuilder2 leaves what looks like an entity, such as `&nbsp;`, unescaped, and that is not well-formed. */
function literal(text: string): string {
  return text.replaceAll('&', '&amp;');
}

function addCase(suite: Element, attempt: Attempt): void {
  const { script, state, device, durationMs, steps } = attempt;
  const testCase = suite.ele('testcase', {
    name: literal(script.name),
    classname: literal(script.file ?? script.name),
    time: seconds(durationMs),
  });
  const why = literal(whyNotPassed(attempt));
  const problem = { message: why.split('\n', 1)[0], type: state };
  if (state === 'failed') testCase.ele('failure', problem).txt(why);
  if (state === 'infra') testCase.ele('error', problem).txt(why);
  if (state === 'cancelled') testCase.ele('skipped').txt(why);

  const lines = steps.map((step) => `${step.status} ${nameStep(step)} (${seconds(step.durationMs)} s)`);
  if (device) testCase.ele('system-out').txt(literal([`On ${device.name} (${device.id})`, ...lines].join('\n')));
}

export function junitReport(run: Run): string {
  const totals = {
    tests: run.attempts.length,
    failures: countIn(run, 'failed'),
    errors: countIn(run, 'infra'),
    time: seconds(totalMs(run)),
  };
  const document = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' });
  const suite = document.ele('testsuites', { name: 'tapyard', ...totals }).ele('testsuite', {
    name: run.id,
    ...totals,
    skipped: countIn(run, 'cancelled'),
    timestamp: run.createdAt.slice(0, 19),
  });
  for (const attempt of run.attempts) addCase(suite, attempt);
  return `${document.end({ prettyPrint: true })}\n`;
}
