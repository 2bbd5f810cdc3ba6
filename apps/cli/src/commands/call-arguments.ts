import { UserError } from '../terminal/failure.js';

type Arguments = Record<string, unknown>;

/** What follows these keys is text even when it looks like JSON, as in `text=007` or `label=true`. */
const TEXT_KEYS = ['text', 'label', 'id', 'name', 'app', 'as', 'region', 'value', 'upload', 'path'];
const HOLDERS_OF_TEXTS = ['env', 'variables', 'secrets'];

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`That is not valid JSON (${(error as Error).message}). Put JSON in single quotes.`);
  }
}

function valueOf(path: string[], text: string): unknown {
  const key = path.at(-1) ?? '';
  if (TEXT_KEYS.includes(key) || (HOLDERS_OF_TEXTS.includes(path[0] ?? '') && path.length > 1)) return text;
  if (/^[[{]/.test(text)) return parseJson(text);
  if (key === 'target') return text;
  if (text === 'true' || text === 'false') return text === 'true';
  return /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

function withValue(holder: unknown, [key, ...deeper]: string[], value: unknown, written: string): unknown {
  if (key === undefined && holder === undefined) return value;
  if (key === undefined || !['undefined', 'object'].includes(typeof holder)) {
    throw new UserError(`${written} clashes with an earlier argument.`);
  }
  const earlier = new Map<string, unknown>(Object.entries(holder ?? {})).get(key);
  return { ...(holder as Arguments), [key]: withValue(earlier, deeper, value, written) };
}

/** One JSON object, or `key=value` words in which a dotted key reaches into an object. */
export function parseCallArguments(words: string[]): Arguments {
  const [first = ''] = words;
  if (words.length === 1 && first.trimStart().startsWith('{')) return parseJson(first) as Arguments;
  let args: Arguments = {};
  for (const word of words) {
    const [, key, text = ''] = /^(\w+(?:\.\w+){0,4})=(.*)$/s.exec(word) ?? [];
    if (!key) throw new UserError(`"${word}" is not key=value. Write text="Sign up", or one JSON object.`);
    const path = key.split('.');
    args = withValue(args, path, valueOf(path, text), key) as Arguments;
  }
  return args;
}
