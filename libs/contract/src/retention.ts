import { z } from 'zod';

/** Null is for ever. */
export const keepingSchema = z.object({
  runDays: z.int().nullable(),
  sessionDays: z.int().nullable(),
  buildDays: z.int().nullable(),
  auditDays: z.int().nullable(),
});
export type Keeping = z.infer<typeof keepingSchema>;

export const removedSchema = z.object({
  runs: z.int(),
  sessions: z.int(),
  builds: z.int(),
  /** Expired tokens, webhook deliveries, audit entries and the fleet's history. */
  rows: z.int(),
  /** False if it gave way to a backup, or to the server's stop. */
  isComplete: z.boolean(),
});
export type Removed = z.infer<typeof removedSchema>;
