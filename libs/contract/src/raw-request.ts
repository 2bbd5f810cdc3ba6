import { z } from 'zod';
import { LIMITS } from './limits.js';

/** A line for an Android phone's shell, or a request for WebDriverAgent. */
export const rawRequestShape = {
  command: z.string().min(1).max(LIMITS.rawCharacters).optional(),
  method: z.enum(['GET', 'POST', 'DELETE']).optional(),
  path: z
    .string()
    .max(LIMITS.rawCharacters)
    .regex(/^\/(?!\/)[!-~]*$/, 'expected a path such as /status')
    .optional(),
  body: z
    .record(z.string(), z.unknown())
    .refine((body) => JSON.stringify(body).length <= LIMITS.rawCharacters, `at most ${LIMITS.rawCharacters} characters`)
    .optional()
    .meta({ listedAs: { type: 'object' } }),
};
export type RawRequest = z.infer<z.ZodObject<typeof rawRequestShape>>;
