import {
  checkArguments,
  deadlineMs,
  describeIssues,
  type PlayOptions,
  type Script,
  type Step,
  ToolError,
  toolNamed,
  whyUnfilled,
} from '#contract';

const OPENING_ALLOWANCE_MS = 90_000;
const EXPECTATION_ALLOWANCE_SECONDS = 10;

function allowanceMs(step: Step): number {
  const tool = toolNamed(step.tool);
  if (tool.name === 'run' || tool.name === 'tools')
    throw new ToolError('bad_params', `${tool.name} cannot be a step of a script.`);
  const checked = checkArguments(tool, step.args);
  if (!checked.success) throw new ToolError('bad_params', describeIssues(checked.error));
  const unfilled = whyUnfilled(step);
  if (unfilled) throw new ToolError('bad_params', unfilled);
  const expectingSeconds = step.expect ? (step.expect.timeout ?? 0) + EXPECTATION_ALLOWANCE_SECONDS : 0;
  return deadlineMs(tool, checked.data) + expectingSeconds * 1000;
}

/** Why a submitted script could never run with these options, as `file:line: message`. Nothing when it can. */
export function checkScript(script: Script, options: PlayOptions = {}): string | undefined {
  const file = script.file ?? script.name;
  if (options.resumeFrom) return `${file}: There is no checkpoint ${JSON.stringify(options.resumeFrom)}.`;
  for (const step of script.steps) {
    try {
      allowanceMs(step);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return `${file}:${step.line ?? 1}: ${error.message}`;
    }
  }
  return undefined;
}

/** How long an attempt of a checked script may take. */
export function scriptDeadlineMs({ steps }: Script): number {
  return Math.ceil(steps.reduce((sum, step) => sum + allowanceMs(step), OPENING_ALLOWANCE_MS));
}
