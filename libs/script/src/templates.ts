// Where `${…}` stands in a step's texts.
import { accountFieldIn, type Dialect, LIMITS, ToolError } from '#contract';
import { isRecord } from './readers/document.js';

/** The first group is what is to be filled in. A match without it is an escape, and loses its first character. */
const TEMPLATES: Record<Dialect, RegExp | undefined> = {
  plain: undefined,
  variables: /\$\$\{|\$\{([^${}]*)\}/g,
  // Maestro's expression runs to the last closing brace before the next dollar sign (Env.kt).
  maestro: /\\\$\{[^$]*\}|\$\{([^$]*)\}/g,
};

function matchesIn(text: string, dialect: Dialect): RegExpExecArray[] {
  const template = TEMPLATES[dialect];
  return template ? [...text.matchAll(template)] : [];
}

/** The names or expressions that a value's texts ask for, however deep they stand. */
export function expressionsIn(value: unknown, dialect: Dialect): string[] {
  if (typeof value === 'string') return matchesIn(value, dialect).flatMap(([, expression]) => expression?.trim() ?? []);
  if (typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap((inner) => expressionsIn(inner, dialect));
}

/** Which part of a test account a step types, if that is its whole text. The vault fills it in, on the host. */
export function accountFieldOf({ tool, args }: { tool: string; args: Record<string, unknown> }): string | undefined {
  return tool === 'type_text' && typeof args.text === 'string' ? accountFieldIn(args.text) : undefined;
}

type Evaluate = (expression: string) => Promise<string> | string;

async function fillText(text: string, dialect: Dialect, evaluate: Evaluate): Promise<string> {
  let filled = '';
  let from = 0;
  for (const { 0: whole, 1: expression, index } of matchesIn(text, dialect)) {
    filled += text.slice(from, index) + (expression === undefined ? whole.slice(1) : await evaluate(expression.trim()));
    from = index + whole.length;
    if (filled.length > LIMITS.typedCharacters) {
      throw new ToolError('bad_params', `With its variables, a text is over ${LIMITS.typedCharacters} characters.`);
    }
  }
  filled += text.slice(from);
  // What the app showed, or a request answered, must not be able to call up the vault.
  if (filled !== text && accountFieldIn(filled)) {
    throw new ToolError('bad_params', "An account's field cannot come from a variable. Write it in the step.");
  }
  return filled;
}

/** Fills in every text of a value, in order. What is filled in is never looked at again. */
export async function fill<Value>(value: Value, dialect: Dialect, evaluate: Evaluate): Promise<Value> {
  if (typeof value === 'string') return (await fillText(value, dialect, evaluate)) as Value;
  if (!isRecord(value) && !Array.isArray(value)) return value;
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) entries.push([key, await fill<unknown>(inner, dialect, evaluate)]);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value;
}
