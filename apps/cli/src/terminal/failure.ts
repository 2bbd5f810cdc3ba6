import { getSystemErrorMap } from 'node:util';
import { FarmError } from '#client';

export const EXIT = { failed: 1, couldNotStart: 2 } as const;

/** A mistake that the user can put right. The message says how. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly code = 'bad_params',
  ) {
    super(message);
  }
}

/** Such as "no such file or directory". Anything but a system error is thrown on. */
export function systemReason(error: unknown): string {
  const [, reason] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  if (!reason) throw error;
  return reason;
}

/** What to tell the user. Only a fault of our own shows its stack. */
export function describeFailure(error: unknown): { code: string; text: string } {
  if (error instanceof UserError || error instanceof FarmError) return { code: error.code, text: error.message };
  if (!(error instanceof Error)) return { code: 'internal', text: String(error) };
  if (error.name === 'StartupError') return { code: 'bad_params', text: error.message };
  if ('syscall' in error && 'path' in error) {
    return { code: 'bad_params', text: `Cannot use ${String(error.path)}: ${systemReason(error)}.` };
  }
  return { code: 'internal', text: error.stack ?? error.message };
}
