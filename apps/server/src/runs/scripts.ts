import {
  checkArguments,
  deadlineMs,
  describeIssues,
  type Script,
  type Step,
  ToolError,
  toolNamed,
  whyUnfilled,
} from '#contract';
import { badRequest } from '../http/api-error.js';

const OPENING_ALLOWANCE_MS = 90_000;
const EXPECTATION_ALLOWANCE_SECONDS = 10;

/** @throws ToolError if the step could never run */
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

/** Refuses a script with a step that could never run, before any phone is leased. */
export function checkScript(script: Script): void {
  for (const [index, step] of script.steps.entries()) {
    try {
      allowanceMs(step);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      const line = step.line ? ` (line ${step.line})` : '';
      throw badRequest(`${script.file ?? script.name}, step ${index + 1}${line}: ${error.message}`);
    }
  }
}

export function scriptDeadlineMs({ steps }: Script): number {
  return Math.ceil(steps.reduce((sum, step) => sum + allowanceMs(step), OPENING_ALLOWANCE_MS));
}
