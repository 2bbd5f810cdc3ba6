// How projects share the farm: what each may have, and what each has used.
import { z } from 'zod';
import { fields, nameSchema } from './fields.js';
import { LIMITS } from './limits.js';
import { prioritySchema } from './session.js';

/** `PATCH /api/v1/quotas/:projectId`. What is left out stays as it is. */
export const quotaChangeSchema = fields({
  /** The most phones that the project holds at once. Null is no limit. */
  limit: z.int().min(0).max(1_000_000).nullable().optional(),
  /** The ids of dedicated phones that only this project may lease. */
  reserved: z.array(nameSchema).max(LIMITS.reservedPerProject).optional(),
  /** The highest priority that its sessions and runs may ask for. */
  maxPriority: prioritySchema.min(0).optional(),
});
export type QuotaChange = z.infer<typeof quotaChangeSchema>;

export const quotaSchema = z.object({
  projectId: z.string(),
  ...quotaChangeSchema.required().shape,
  /** The phones that it holds now, and the requests that wait. */
  held: z.int(),
  queued: z.int(),
});
export type Quota = z.infer<typeof quotaSchema>;

/** `GET /api/v1/usage`: the last `periods` periods, ending with the one that is under way. */
export const usageQuerySchema = fields({
  period: z.enum(['minute', 'hour', 'day']).default('hour'),
  periods: z.coerce.number().int().min(1).max(LIMITS.usagePeriods).default(24),
  /** `farm` counts every project, and is for farm admins. */
  scope: z.enum(['project', 'farm']).default('project'),
});
export type UsageQuery = z.output<typeof usageQuerySchema>;

/** One period, in UTC. Personal phones are not counted. */
export const usageSchema = z.object({
  from: z.iso.datetime(),
  /** Added up over the phones. */
  leasedSeconds: z.number(),
  cleaningSeconds: z.number(),
  /** The leases that began in it, how many of those left their phone unwell, and how long they had waited. */
  leases: z.int(),
  unclean: z.int(),
  meanWaitSeconds: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;
