import { attributeReader } from './attributes.js';
import type { Element } from './element.js';

export type Predicate = (element: Element) => boolean;
type Operand = (element: Element) => unknown;
type Comparison = (left: unknown, right: unknown) => boolean;

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?|[\w.]+|\[[cd]+\]|[=!<>]=|<>|&&|\|\||\S/gs;
const CONSTANTS = new Map<string, unknown>([
  ['TRUE', 1],
  ['YES', 1],
  ['FALSE', 0],
  ['NO', 0],
  ['NIL', null],
  ['NULL', null],
]);
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

function onTexts(compare: (left: string, right: string) => boolean): Comparison {
  return (left, right) => typeof left === 'string' && typeof right === 'string' && compare(left, right);
}

function onNumbers(compare: (left: number, right: number) => boolean): Comparison {
  return (left, right) => typeof left === 'number' && typeof right === 'number' && compare(left, right);
}

function wildcardsToPattern(text: string): string {
  return text
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
}

const COMPARISONS: Partial<Record<string, Comparison>> = {
  '==': (left, right) => left === right,
  '=': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<>': (left, right) => left !== right,
  '<': onNumbers((left, right) => left < right),
  '<=': onNumbers((left, right) => left <= right),
  '>': onNumbers((left, right) => left > right),
  '>=': onNumbers((left, right) => left >= right),
  CONTAINS: onTexts((left, right) => left.includes(right)),
  BEGINSWITH: onTexts((left, right) => left.startsWith(right)),
  ENDSWITH: onTexts((left, right) => left.endsWith(right)),
  LIKE: onTexts((left, right) => new RegExp(`^${wildcardsToPattern(right)}$`, 's').test(left)),
  MATCHES: onTexts((left, right) => new RegExp(`^(?:${right})$`).test(left)),
  IN: (left, right) => Array.isArray(right) && right.includes(left),
  BETWEEN: (left, right) => Array.isArray(right) && Number(left) >= right[0] && Number(left) <= right[1],
};

/** Applies the options `[c]` and `[d]`, and makes flags the numbers that they are in Objective-C. */
function comparable(value: unknown, options: string): unknown {
  if (Array.isArray(value)) return value.map((item) => comparable(item, options));
  if (typeof value === 'boolean') return Number(value);
  if (typeof value !== 'string') return value;
  const plain = options.includes('d') ? value.normalize('NFD').replace(/\p{M}/gu, '') : value;
  return options.includes('c') ? plain.toLowerCase() : plain;
}

class Parser {
  private readonly tokens: string[];
  private position = 0;

  constructor(private readonly format: string) {
    this.tokens = format.match(TOKEN) ?? [];
  }

  parse(): Predicate {
    const predicate = this.disjunction();
    if (this.position < this.tokens.length) this.fail();
    return predicate;
  }

  private disjunction(): Predicate {
    const parts = [this.conjunction()];
    while (this.accept('OR', '||')) parts.push(this.conjunction());
    return (element) => parts.some((part) => part(element));
  }

  private conjunction(): Predicate {
    const parts = [this.term()];
    while (this.accept('AND', '&&')) parts.push(this.term());
    return (element) => parts.every((part) => part(element));
  }

  private term(): Predicate {
    if (this.accept('TRUEPREDICATE')) return () => true;
    if (this.accept('NOT', '!')) {
      const negated = this.term();
      return (element) => !negated(element);
    }
    if (this.accept('(')) {
      const inner = this.disjunction();
      return this.accept(')') ? inner : this.fail();
    }
    const left = this.operand();
    const compare = COMPARISONS[this.next().toUpperCase()] ?? this.fail();
    const options = this.tokens[this.position]?.startsWith('[') ? this.next() : '';
    const right = this.operand();
    return (element) => compare(comparable(left(element), options), comparable(right(element), options));
  }

  private operand(): Operand {
    if (this.accept('{')) {
      const items = [this.operand()];
      while (this.accept(',')) items.push(this.operand());
      return this.accept('}') ? (element) => items.map((item) => item(element)) : this.fail();
    }
    const token = this.next();
    if (/^["']./s.test(token)) {
      const text = token.slice(1, -1).replace(/\\(.)/gs, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
      return () => text;
    }
    if (/^-?\d/.test(token)) return () => Number(token);
    if (CONSTANTS.has(token.toUpperCase())) return () => CONSTANTS.get(token.toUpperCase());
    if (!/^\w/.test(token)) this.fail();
    const [name = '', part] = token.split('.');
    const read = attributeReader(name);
    return part === undefined ? read : (element) => (read(element) as Record<string, unknown> | null)?.[part];
  }

  private accept(...choices: string[]): boolean {
    const accepted = choices.includes(this.tokens[this.position]?.toUpperCase() ?? '');
    if (accepted) this.position += 1;
    return accepted;
  }

  private next(): string {
    return this.tokens[this.position++] ?? this.fail();
  }

  private fail(): never {
    throw new Error(`Unable to parse the format string "${this.format}"`);
  }
}

/** The part of NSPredicate's language that locators use. */
export function parsePredicate(format: string): Predicate {
  return new Parser(format).parse();
}
