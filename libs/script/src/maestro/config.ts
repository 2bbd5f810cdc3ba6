import { z } from 'zod';
import { fields, flowFlag, flowText } from '#contract';
import { type Document, isRecord, lineAt, type Problem } from '../readers/document.js';
import { Place } from '../readers/mistakes.js';

const listSchema = z.preprocess((list) => (typeof list === 'string' ? [list] : list), z.array(flowText)).nullish();

/** Maestro takes any other key, and those that it knows are for its own cloud and reports (WorkspaceConfig.kt). */
const configSchema = z.looseObject({
  flows: listSchema.refine(
    (globs) => !globs?.every((glob) => glob.startsWith('!')),
    'add a pattern that takes flows in, such as "*"',
  ),
  includeTags: listSchema,
  excludeTags: listSchema,
  executionOrder: fields({ continueOnFailure: flowFlag.nullish(), flowsOrder: listSchema }).nullish(),
});
const CONFIG_KEYS = [
  ...Object.keys(configSchema.shape),
  ...['baselineBranch', 'notifications', 'disableRetries', 'platform', 'testOutputDir'],
];

/** What a folder's config.yaml says. */
export type FolderConfig = z.output<typeof configSchema> & { orderLine: number };

export function isFolderConfig({ value, commands }: Document): boolean {
  return !commands && isRecord(value) && Object.keys(value).every((key) => CONFIG_KEYS.includes(key));
}

export function toFolderConfig(document: Document, problems: Problem[]): FolderConfig | undefined {
  const config = new Place({ dialect: 'plain', problems, root: document }).parse(configSchema, document.value ?? {});
  return config && { ...config, orderLine: lineAt(document, ['executionOrder', 'flowsOrder']) };
}
