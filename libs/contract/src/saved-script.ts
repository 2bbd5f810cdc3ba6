import { z } from 'zod';
import { fields, nameSchema } from './fields.js';
import { LIMITS } from './limits.js';
import { appSchema } from './script.js';

/** It holds no slash, so it is never taken for a path. */
export const scriptNameSchema = nameSchema.regex(
  /^(?![.\s])[^/\\]*(?<!\s)$/,
  "expected a script's name: no slash, no dot at its start, and no space at either end",
);

/** One version of a script that a project keeps. */
export const savedScriptSchema = z.object({
  name: z.string(),
  /** From 1. Each save of other content adds one. */
  version: z.int(),
  app: appSchema.optional(),
  steps: z.int(),
  savedBy: z.string(),
  savedAt: z.iso.datetime(),
});
export type SavedScript = z.infer<typeof savedScriptSchema>;

/** The text of a script file that names no other file. */
export const scriptSourceSchema = fields({ source: z.string().max(LIMITS.scriptFileBytes) });
export type ScriptSource = z.infer<typeof scriptSourceSchema>;

export const savedScriptFileSchema = savedScriptSchema.extend(scriptSourceSchema.shape);
export type SavedScriptFile = z.infer<typeof savedScriptFileSchema>;

export const scriptVersionSchema = z.int32().min(1);

/** What a host sends of a recording. */
export const recordedScriptSchema = scriptSourceSchema.extend({ name: scriptNameSchema });
export type RecordedScript = z.infer<typeof recordedScriptSchema>;

/** The `data` of every answer of `record`. */
export const recordingStatusSchema = z.object({
  recording: z.boolean(),
  name: z.string().optional(),
  /** So far, or as saved. */
  steps: z.int().optional(),
  /** After `stop`: the version that was saved, and the variables that a replay must be given. */
  version: z.int().optional(),
  variables: z.array(z.string()).optional(),
  secrets: z.array(z.string()).optional(),
});
export type RecordingStatus = z.infer<typeof recordingStatusSchema>;
