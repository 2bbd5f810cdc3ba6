import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '#contract';

/** One tool call or script, while it runs. */
export interface Call {
  /** Aborts with the `ToolError` to answer: the call was cancelled, ran out of time, or lost its lease. */
  signal: AbortSignal;
  report(progress: Progress): void;
  /** The person who calls by hand, and whom no pause or halt stops. */
  by?: string;
  confirmationsGranted?: boolean;
}

/** Waits between two observations. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.max(0, ms), undefined, { signal }).catch(() => signal.throwIfAborted());
}
