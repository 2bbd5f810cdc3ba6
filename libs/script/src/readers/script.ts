import { z } from 'zod';
import { LIMITS, type Script, scriptSchema, type Step } from '#contract';
import { isRecord, lineAt, type Located, type Problem, UnreadableFile } from './document.js';
import { readJson } from './json.js';
import { type Mistake, mistakesIn, readStep, refsIn, unsupportedKeys } from './step.js';
import { readYaml } from './yaml.js';

export interface ScriptReading {
  /** Present only when there are no problems. */
  script?: Script;
  problems: Problem[];
}

const MAX_PROBLEMS = 100;
const UNSUPPORTED_KEYS = ['start', 'end', 'variables', 'tags'];

/** Other formats that people bring, by a key that gives them away. */
const OTHER_FORMATS = {
  appId: 'a Maestro flow',
  app_bundle_id: 'a scenario',
  goal: 'a scenario',
  confirm: 'a policy',
  block: 'a policy',
  accounts: 'a list of accounts',
  rules: 'a list of house rules',
};

const headerSchema = z.strictObject({
  format: z.literal('agent-tools-script').optional(),
  version: z
    .literal(1, { error: ({ input }) => (input === 2 ? 'version 2, a route, is not supported yet' : undefined) })
    .optional(),
  name: scriptSchema.shape.name.optional(),
  app: scriptSchema.shape.app,
  fresh: scriptSchema.shape.fresh,
  steps: z
    .array(z.unknown())
    .min(1, 'a script needs at least one step')
    .max(LIMITS.stepsPerScript, `a script may have at most ${LIMITS.stepsPerScript} steps`),
});

function decode(bytes: Uint8Array): string {
  if (bytes.length > LIMITS.scriptFileBytes) {
    throw new UnreadableFile(1, `The file is larger than ${LIMITS.scriptFileBytes / 2 ** 20} MB. Split it.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UnreadableFile(1, 'The file is not UTF-8 text. Save it as UTF-8.');
  }
}

function readDocument(file: string, bytes: Uint8Array, problems: Problem[]): Located {
  const text = decode(bytes).replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new UnreadableFile(1, 'The file is empty.');
  const isJson = /\.jsonc?$/i.test(file) || (!/\.ya?ml$/i.test(file) && text.trimStart().startsWith('{'));
  return isJson ? readJson(text, problems) : readYaml(text, problems);
}

function nameOfFile(file: string): string {
  const stem = (file.split(/[\\/]/).at(-1) ?? '').replace(/\.[^.]*$/, '');
  return scriptSchema.shape.name.safeParse(stem).data ?? 'script';
}

function readStepAt(located: Located, number: number, problems: Problem[]): Step[] {
  const { step, mistakes } = readStep(located.value);
  for (const { path, message } of step ? refsIn(step) : mistakes) {
    problems.push({ line: lineAt(located, path), message: `Step ${number}: ${message}` });
  }
  return step ? [{ ...step, line: located.line }] : [];
}

function toScript(file: string, document: Located, problems: Problem[]): Script | undefined {
  const written = document.value;
  if (!isRecord(written)) {
    throw new UnreadableFile(document.line, 'A script is an object that lists its steps under "steps".');
  }
  for (const [key, format] of Object.entries(OTHER_FORMATS)) {
    if (!(key in written) || 'format' in written) continue;
    throw new UnreadableFile(lineAt(document, [key]), `This is ${format}, which is not supported yet.`);
  }

  const supported = Object.entries(written).filter(([key]) => !UNSUPPORTED_KEYS.includes(key));
  const header = headerSchema.safeParse(Object.fromEntries(supported));
  const mistakes: Mistake[] = [
    ...unsupportedKeys(written, UNSUPPORTED_KEYS),
    ...mistakesIn(header.error, Object.keys(headerSchema.shape)),
  ];
  for (const { path, message } of mistakes) problems.push({ line: lineAt(document, path), message });

  const listed = Array.isArray(written.steps) ? [...(document.children?.get('steps')?.children?.values() ?? [])] : [];
  const steps = listed.slice(0, LIMITS.stepsPerScript).flatMap((step, index) => readStepAt(step, index + 1, problems));
  if (!header.success || problems.length > 0) return undefined;
  const { name = nameOfFile(file), app, fresh } = header.data;
  return { name, file, ...(app !== undefined && { app }), tags: [], fresh, steps };
}

/** Reads a script in Tapwright's version 1 format, as JSON or YAML. `file` is only named, never opened. */
export function readScript(file: string, bytes: Uint8Array): ScriptReading {
  const problems: Problem[] = [];
  try {
    const script = toScript(file, readDocument(file, bytes, problems), problems);
    if (script) return { script, problems };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    problems.push({ line: error.line, message: error.message });
  }
  problems.sort((a, b) => a.line - b.line);
  const [firstLeftOut, ...others] = problems.splice(MAX_PROBLEMS);
  if (firstLeftOut) problems.push({ line: firstLeftOut.line, message: `${others.length + 1} more from here on.` });
  return { problems };
}
