import { z } from 'zod';
import { fields, nameSchema } from './fields.js';
import { LIMITS } from './limits.js';
import { conditionSchema, conditionShape, NAME_ONE_ELEMENT, namesOneElement } from './target.js';

export const expectationSchema = fields({
  ...conditionShape,
  value: z.union([z.string(), z.boolean(), z.number()]).optional(),
  timeout: z.number().min(0).max(LIMITS.waitSeconds).optional(),
})
  .refine(namesOneElement, NAME_ONE_ELEMENT)
  .refine((expectation) => !expectation.gone || expectation.value === undefined, 'what is gone has no value');
export type Expectation = z.infer<typeof expectationSchema>;

/** A step of the one script model that every file format is read into. */
export const stepSchema = fields({
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  expect: expectationSchema.optional(),
  if: conditionSchema.optional(),
  optional: z.boolean().optional(),
  /** The step's text is kept out of answers, reports and logs. */
  secure: z.boolean().optional(),
  /** Where the step stands in its file. */
  line: z.int().min(1).optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** A script is shared with its secure text left out, and must not take a phone before that is filled in. */
export function whyUnfilled({ secure, args }: Step): string | undefined {
  return secure && args.text === '' ? 'This secure step has no text. Fill it in before running the script.' : undefined;
}

export const scriptSchema = fields({
  name: nameSchema,
  /** The file as the user named it. It is only ever shown, never opened. */
  file: z.string().max(4096).optional(),
  app: nameSchema.optional(),
  fresh: z.boolean().default(true),
  steps: z.array(stepSchema).min(1).max(LIMITS.stepsPerScript),
});
export type Script = z.infer<typeof scriptSchema>;

export const stepResultSchema = z.object({
  /** From 1. Step 0 is the opening of the script's app. */
  number: z.int(),
  line: z.int().optional(),
  /** The step in plain words, such as `tap "Sign up"`. */
  title: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  /** What was done, why it was skipped, or `Error <code>: …`. */
  message: z.string(),
  durationMs: z.number(),
  /** The name of the artifact that shows the screen after this step. */
  picture: z.string().optional(),
});
export type StepResult = z.infer<typeof stepResultSchema>;
