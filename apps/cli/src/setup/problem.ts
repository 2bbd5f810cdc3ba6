import { GoIosError, SetupError } from '#ios-setup';
import { describeFailure } from '../terminal/failure.js';

/** What to tell the user about a step that failed. */
export function problemOf(error: unknown): string {
  if (error instanceof GoIosError) return `go-ios failed: ${error.message}`;
  return error instanceof SetupError ? error.message : describeFailure(error).text;
}
