import { z } from 'zod';
import { platformSchema } from './device.js';
import { fields } from './fields.js';
import { LIMITS } from './limits.js';
import { scriptSchema, stepResultSchema } from './script.js';
import { deviceSelectorSchema } from './selector.js';

/** `POST /api/v1/runs`. */
export const runRequestSchema = fields({
  scripts: z.array(scriptSchema).min(1).max(LIMITS.scriptsPerRun),
  device: deviceSelectorSchema.default({}),
  /** Seconds to wait for a phone that is offline or unhealthy, if that is longer than the host timeout. */
  wait: z.int().min(0).max(LIMITS.runWaitSeconds).default(0),
});
export type RunRequest = z.input<typeof runRequestSchema>;

/** `failed` is the app's doing. `infra` means that the farm or the phone kept the script from a verdict. */
export const verdictSchema = z.enum(['passed', 'failed', 'infra', 'cancelled']);
export type Verdict = z.infer<typeof verdictSchema>;

export const attemptSchema = z.object({
  id: z.string(),
  script: z.object({ name: z.string(), file: z.string().optional(), stepCount: z.int() }),
  state: z.enum(['queued', 'running', ...verdictSchema.options]),
  /** Why it waits, or why it did not pass. */
  reason: z.string().optional(),
  device: z.object({ id: z.string(), name: z.string(), platform: platformSchema }).optional(),
  durationMs: z.number().optional(),
  /** The steps that have ended so far. */
  steps: z.array(stepResultSchema),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** `GET /api/v1/runs/:id?after=REVISION&wait=SECONDS` answers as soon as `revision` is past `after`. */
export const runSchema = z.object({
  id: z.string(),
  /** `finished` comes after the reports are stored. */
  state: z.enum(['queued', 'running', 'finished']),
  revision: z.int(),
  createdAt: z.iso.datetime(),
  attempts: z.array(attemptSchema),
  /** Names for `GET /api/v1/runs/:id/artifacts/:name`: `report.html`, `report.json`, `junit.xml` and the pictures. */
  artifacts: z.array(z.string()),
});
export type Run = z.infer<typeof runSchema>;
