import { problemOf } from '../problem.js';

/** Only a failure decides the exit code. `absent` is for what this computer does not seem to need. */
export interface Finding {
  check: string;
  status: 'ok' | 'absent' | 'warning' | 'failure';
  text: string;
  remedy?: string;
}

export function ok(check: string, text: string): Finding {
  return { check, status: 'ok', text };
}

export function warning(check: string, text: string, remedy: string): Finding {
  return { check, status: 'warning', text, remedy };
}

export function failure(check: string, text: string, remedy: string): Finding {
  return { check, status: 'failure', text, remedy };
}

export function missing(check: string, isNeeded: boolean, text: string, remedy: string): Finding {
  return { check, status: isNeeded ? 'failure' : 'absent', text, remedy };
}

/** A check that breaks is a finding too, and the others go on. */
export async function guarded(check: string, remedy: string, run: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run();
  } catch (error) {
    return [failure(check, problemOf(error), remedy)];
  }
}
