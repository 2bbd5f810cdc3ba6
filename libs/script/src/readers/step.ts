import type { z } from 'zod';
import {
  checkArguments,
  describeIssue,
  didYouMean,
  RELATIONS,
  type Step,
  stepSchema,
  type Target,
  ToolError,
  toolNamed,
  whyUnfilled,
} from '#contract';
import { isRecord, type Path, quoted } from './document.js';

export interface Mistake {
  path: Path;
  message: string;
}

const STEP_KEYS = ['tool', 'expect', 'if', 'optional', 'secure'];
/** Tapwright's recorder writes these. */
const KEYS_WITHOUT_EFFECT = ['route', 'place', 'seen', 'repaired', 'look', 'screenshot', 'brief'];
const UNSUPPORTED_STEP_KEYS = [
  ...['repeat', 'sequence', 'choose_one', 'include', 'skip_if', 'retries'],
  ...['expect_screen', 'checkpoint', 'capture', 'tap_saved', 'player'],
];
const UNSUPPORTED_EXPECT_KEYS = ['matches', 'threshold', 'ignore', 'under'];
const NOT_STEPS = ['run', 'tools'];

const controlsSchema = stepSchema.pick({ expect: true, if: true, optional: true, secure: true });

export function unsupportedKeys(object: unknown, keys: string[], path: string[] = []): Mistake[] {
  if (!isRecord(object)) return [];
  return keys
    .filter((key) => key in object)
    .map((key) => ({ path: [...path, key], message: `${[...path, key].join('.')} is not supported yet.` }));
}

/** Every unknown key is a mistake of its own, on its own line. `siblings` are more keys that might have been meant. */
export function mistakesIn(error: z.ZodError | undefined, siblings: string[] = []): Mistake[] {
  return (error?.issues ?? []).flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, message: describeIssue(issue) }];
    return issue.keys.map((key, index) => {
      const hint = issue.path.length === 0 && !issue.message.includes('Did you mean') ? didYouMean(key, siblings) : '';
      const message = index === 0 && !hint ? issue.message : `Unknown key ${quoted(key)}.${hint}`;
      return { path: [...issue.path, key], message: describeIssue({ ...issue, message }) };
    });
  });
}

function toolMistake(step: Record<string, unknown>): string | undefined {
  if (typeof step.tool !== 'string') return 'Name the tool, as in "tool": "tap".';
  if (NOT_STEPS.includes(step.tool)) return `${step.tool} cannot be a step. Write the steps that it would take.`;
  try {
    toolNamed(step.tool);
    return undefined;
  } catch (error) {
    if (error instanceof ToolError) return error.message;
    throw error;
  }
}

/** A step as users write it: `tool`, that tool's arguments, and the keys that control it. */
export function readStep(written: unknown): { step?: Step; mistakes: Mistake[] } {
  if (!isRecord(written)) {
    return { mistakes: [{ path: [], message: 'A step is an object, such as {"tool": "tap", "target": "Save"}.' }] };
  }
  const unsupported = [
    ...unsupportedKeys(written, UNSUPPORTED_STEP_KEYS),
    ...unsupportedKeys(written.expect, UNSUPPORTED_EXPECT_KEYS, ['expect']),
  ];
  if (unsupported.length > 0) return { mistakes: unsupported };
  const message = toolMistake(written);
  if (message) return { mistakes: [{ path: ['tool'], message }] };

  const { tool: name, ...rest } = written;
  const tool = toolNamed(name as string);
  const entries = Object.entries(rest).filter(([key]) => !KEYS_WITHOUT_EFFECT.includes(key));
  const controls = controlsSchema.safeParse(Object.fromEntries(entries.filter(([key]) => STEP_KEYS.includes(key))));
  const args = checkArguments(tool, Object.fromEntries(entries.filter(([key]) => !STEP_KEYS.includes(key))));
  if (!args.success || !controls.success) {
    return { mistakes: [...mistakesIn(args.error, STEP_KEYS), ...mistakesIn(controls.error)] };
  }
  const step = { tool: tool.name, args: args.data, ...controls.data };
  const unfilled = whyUnfilled(step);
  return unfilled ? { mistakes: [{ path: ['text'], message: unfilled }] } : { step, mistakes: [] };
}

/** A ref means something only in the session whose answer gave it. */
export function refsIn(step: Step): Mistake[] {
  const target = (step.args.target ?? {}) as Target;
  const named = [
    { path: ['target', 'ref'], ref: target.ref },
    ...RELATIONS.map((relation) => ({ path: ['target', relation], ref: target[relation]?.ref })),
  ];
  return named
    .filter(({ ref }) => ref !== undefined)
    .map(({ path, ref }) => ({
      path,
      message: `The ref ${quoted(ref)} lasts only for one session. Name the element by id, label or text.`,
    }));
}

/**
 * The steps of the `run` tool, where refs are allowed.
 * @throws ToolError `bad_params`
 */
export function readSteps(steps: Record<string, unknown>[]): Step[] {
  return steps.map((written, index) => {
    const { step, mistakes } = readStep(written);
    if (step) return step;
    const messages = mistakes.slice(0, 5).map(({ message }) => message);
    throw new ToolError('bad_params', `Step ${index + 1}: ${messages.join(' ')} No step was run.`);
  });
}
