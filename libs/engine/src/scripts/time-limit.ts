import { createContext, Script } from 'node:vm';
import { ToolError } from '#contract';

const LIMIT_MS = 1000;
const context = createContext();
const callTask = new Script('task()');

/**
 * Runs our own code over a user's regular expressions. Only a vm's time-out can stop a match that backtracks, which
 * would otherwise hold up every phone of the host.
 */
export function withTimeLimit<Result>(task: () => Result): Result {
  try {
    return callTask.runInContext(Object.assign(context, { task }), { timeout: LIMIT_MS }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    const remedy = 'Leave out any repetition within a repetition, such as (a+)+.';
    throw new ToolError('bad_params', `Matching the regular expression took over ${LIMIT_MS / 1000} s. ${remedy}`);
  }
}
