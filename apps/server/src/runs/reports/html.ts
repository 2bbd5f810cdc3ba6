import escapeHtml from 'escape-html';
import { type Attempt, type Run, type StepResult, verdictSchema } from '#contract';
import { countIn, totalMs, whyNotPassed } from './outcome.js';
import { STYLE } from './style.js';

/** The page runs no script and loads nothing but its own pictures, whatever text a phone showed. */
export const REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: data:";

const STATE_WORDS: Record<Attempt['state'], string> = {
  queued: 'queued',
  running: 'running',
  passed: 'passed',
  failed: 'failed',
  infra: 'could not run',
  cancelled: 'cancelled',
};
const STEP_MARKS: Record<StepResult['status'], string> = { passed: '✓', failed: '✕', skipped: '–' };

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function stepRow({ number, line, title, status, message, durationMs }: StepResult): string {
  return `<tr class="${status}">
<td class="mark" title="${status}">${STEP_MARKS[status]}</td><td class="number">${number}</td>
<td><code>${escapeHtml(title)}</code><div class="message">${escapeHtml(message)}</div></td>
<td class="number">${line ? `line ${line}` : ''}</td><td class="number">${duration(durationMs)}</td></tr>`;
}

function figure({ number, status, picture }: StepResult): string {
  if (!picture) return '';
  const name = escapeHtml(picture);
  return `<figure class="${status}"><a href="${name}"><img src="${name}" alt="The screen after step ${number}" loading="lazy"></a>
<figcaption>After step ${number}</figcaption></figure>`;
}

function section(attempt: Attempt, isAlone: boolean): string {
  const { script, state, device, durationMs, steps } = attempt;
  const facts = [script.file, device?.name, durationMs === undefined ? undefined : duration(durationMs)];
  const notRun = script.stepCount - steps.filter(({ number }) => number > 0).length;
  return `<details class="${state}"${isAlone || state !== 'passed' ? ' open' : ''}>
<summary><span class="badge">${STATE_WORDS[state]}</span><h2>${escapeHtml(script.name)}</h2>
<span class="facts">${escapeHtml(facts.filter(Boolean).join(' · '))}</span></summary>
${state === 'passed' ? '' : `<p class="why">${escapeHtml(whyNotPassed(attempt))}</p>`}
<div class="body"><div class="steps"><table>${steps.map(stepRow).join('\n')}</table>
${notRun > 0 ? `<p class="facts">${notRun} of ${script.stepCount} steps did not run.</p>` : ''}</div>
<div class="screens">${steps.map(figure).join('')}</div></div>
</details>`;
}

export function htmlReport(run: Run): string {
  const verdicts = verdictSchema.options.filter((verdict) => countIn(run, verdict) > 0);
  const count = run.attempts.length;
  const heading = `${countIn(run, 'passed')} of ${count} ${count === 1 ? 'script' : 'scripts'} passed`;
  const started = `${run.createdAt.slice(0, 16).replace('T', ' ')} UTC`;
  const bar = verdicts.map((verdict) => `<span class="${verdict}" style="flex:${countIn(run, verdict)}"></span>`);
  const badges = verdicts.map(
    (verdict) => `<span class="badge ${verdict}">${countIn(run, verdict)} ${STATE_WORDS[verdict]}</span>`,
  );
  const trouble = run.attempts.filter(({ state }) => state !== 'passed');
  const troubleFirst = [...trouble, ...run.attempts.filter(({ state }) => state === 'passed')];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${REPORT_POLICY}">
<title>${heading} · Tapyard</title><style>${STYLE}</style></head>
<body><header><p class="facts">Tapyard · ${run.id} · ${started} · ${duration(totalMs(run))} on phones</p>
<h1>${heading}</h1><div class="bar">${bar.join('')}</div><p>${badges.join(' ')}</p></header>
<main>${troubleFirst.map((attempt) => section(attempt, count === 1)).join('\n')}</main></body></html>
`;
}
