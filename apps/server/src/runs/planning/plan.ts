import type { z } from 'zod';
import type { DeviceSelector, PlayOptions, runRequestSchema, Variant } from '#contract';
import type { Run as RunRow } from '../../generated/client.js';
import type { Claim } from '../../sessions/scheduling/rules.js';

export type ParsedRunRequest = z.output<typeof runRequestSchema>;

/** Attempts that the same phones can serve. Each phone that the run holds for a pool is one of its lanes. */
export interface Pool {
  selector: DeviceSelector;
  /** A sequence has one lane, and keeps it. */
  inOrder: boolean;
}

/** All that was decided when a run was submitted. It never changes, and holds no secret. */
export interface RunPlan extends Pick<
  ParsedRunRequest,
  'priority' | 'phones' | 'retries' | 'failFast' | 'continueOnFailure' | 'debug' | 'resumeFrom'
> {
  seed: number;
  variants: Variant[];
  pools: Pool[];
  /** Its scripts and inputs are. */
  isSealed: boolean;
  confirmationsGranted: boolean;
}

export type Inputs = Pick<PlayOptions, 'variables' | 'secrets'>;

export function planOf(run: Pick<RunRow, 'plan'>): RunPlan {
  return run.plan as unknown as RunPlan;
}

export function claimFor(
  { projectId, owner }: Pick<RunRow, 'projectId' | 'owner'>,
  priority: number,
  selector: DeviceSelector,
): Claim {
  return { projectId, owner, priority, selectors: [selector], apps: [] };
}

export function sealingContext(runId: string): string {
  return `run:${runId}`;
}

export function holdsSecret({ scripts, secrets = {} }: ParsedRunRequest): boolean {
  // However deep a step lies. Inside a text, these quotes would be escaped.
  return Object.keys(secrets).length > 0 || JSON.stringify(scripts).includes('"secure":true');
}
