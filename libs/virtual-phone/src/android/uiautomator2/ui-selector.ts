// The `-android uiautomator` strategy, as far as one flat UiSelector goes (UiExpressionParser.java, UiSelector.java).
import type { Node } from '../tree/node.js';
import { sourceAttributes } from '../tree/xml.js';
import { RunnerError } from './errors.js';

type Criterion = (node: Node) => boolean;

const CONSTRUCTOR = /^\s*new UiSelector\(\)/;
const CALL = /\s*\.(\w+)\(\s*(?:"((?:\\"|[^"])*)"|(\w+))\s*\)/gy;
const TEXT_METHOD = /^(text|description|resourceId|className)(Contains|StartsWith|Matches)?$/;
const TEXT_KEYS = { text: 'text', description: 'description', resourceId: 'id', className: 'className' } as const;
const FLAGS = ['checkable', 'checked', 'clickable', 'enabled', 'focusable', 'focused', 'scrollable', 'selected'];

function unsupported(what: string): RunnerError {
  return new RunnerError('invalid selector', `The virtual phone does not support ${what} in a UiSelector`);
}

/** Java's flags may open a pattern, and `\Q` quotes all up to `\E`. */
function wholeMatch(pattern: string): RegExp {
  const [opening = '', flags = ''] = /^\(\?([is]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(opening.length)
    .replace(/\\Q(.*?)\\E/gs, (_, quoted: string) => quoted.replace(/\W/g, '\\$&'));
  return new RegExp(`^(?:${source})$`, flags);
}

/** `Contains` and `StartsWith` ignore case, and the others do not. */
function textTest(way: string | undefined, wanted: string): (text: string) => boolean {
  if (way === 'Contains') return (text) => text.toLowerCase().includes(wanted.toLowerCase());
  if (way === 'StartsWith') return (text) => text.toLowerCase().startsWith(wanted.toLowerCase());
  return way === 'Matches' ? (text) => wholeMatch(wanted).test(text) : (text) => text === wanted;
}

function criterion([call, method = '', text, word]: RegExpMatchArray): Criterion {
  if (FLAGS.includes(method) && (word === 'true' || word === 'false')) {
    return (node) => String(sourceAttributes(node, '', 0)[method]) === word;
  }
  const [, subject, way] = TEXT_METHOD.exec(method) ?? [];
  if (!subject || text === undefined) throw unsupported(call.trim());
  // The parser unescapes quotation marks, and nothing else.
  const fits = textTest(way, text.replaceAll('\\"', '"'));
  return (node) => {
    const value = node[TEXT_KEYS[subject as keyof typeof TEXT_KEYS]];
    return value !== undefined && fits(value);
  };
}

export function parseUiSelector(expression: string): Criterion {
  const chain = expression.replace(CONSTRUCTOR, '').replace(/;?\s*$/, '');
  const calls = [...chain.matchAll(CALL)];
  const rest = chain.slice(calls.map(([call]) => call).join('').length);
  if (rest !== '') throw unsupported(rest);
  const criteria = calls.map(criterion);
  return (node) => criteria.every((fits) => fits(node));
}
