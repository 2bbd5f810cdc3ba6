import { TYPE_PREFIX, type Element } from '../tree/element.js';
import { parsePredicate, type Predicate } from '../tree/predicate.js';
import { WdaError } from './errors.js';

const CHAIN_STEP =
  /(\*\*\/)?(\*|XCUIElementType\w+)((?:\[(?:`(?:[^`]|``)*`|\$(?:[^$]|\$\$)*\$|-?[1-9]\d*)\])*)(?:\/(?!$)|$)/gy;
const CHAIN_FILTER = /\[(?:`((?:[^`]|``)*)`|\$((?:[^$]|\$\$)*)\$|(-?\d+))\]/g;

function ofType(type: string): Predicate {
  return (element) => type === '*' || type === `${TYPE_PREFIX}Any` || element.type === type;
}

function applyFilters(candidates: Element[], filters: string): Element[] {
  let matches = candidates;
  for (const [, own, descendant, position] of filters.matchAll(CHAIN_FILTER)) {
    if (own !== undefined) {
      matches = matches.filter(parsePredicate(own.replaceAll('``', '`')));
    } else if (descendant !== undefined) {
      const predicate = parsePredicate(descendant.replaceAll('$$', '$'));
      matches = matches.filter((element) => element.descendants().some(predicate));
    } else {
      const match = matches.at(Number(position) > 0 ? Number(position) - 1 : Number(position));
      matches = match ? [match] : [];
    }
  }
  return matches;
}

function byClassChain(root: Element, chain: string): Element[] {
  const steps = [...chain.matchAll(CHAIN_STEP)];
  if (chain === '' || steps.map(([text]) => text).join('') !== chain) {
    throw new WdaError('invalid selector', `Cannot parse class chain query '${chain}'`);
  }
  let matches = [root];
  for (const [, deep, type = '*', filters = ''] of steps) {
    const reached = new Set(matches.flatMap((element) => (deep ? element.descendants() : element.children)));
    matches = applyFilters([...reached].filter(ofType(type)), filters);
  }
  return matches;
}

/** The locator strategies of FBFindElementCommands.m. All but the class chain can match `root` itself. */
export function locate(root: Element, using: string, value: string): Element[] {
  const matching = (predicate: Predicate): Element[] => root.descendants([root]).filter(predicate);
  switch (using) {
    case 'accessibility id':
    case 'id':
    case 'name':
      return matching(({ name }) => name === value);
    case 'class name':
      return matching(ofType(value));
    case 'predicate string':
      return matching(parsePredicate(value));
    case 'class chain':
      return byClassChain(root, value);
    case 'xpath':
    case 'link text':
    case 'partial link text':
      throw new WdaError('unsupported operation', `The virtual iPhone has no '${using}' locators`);
    default:
      throw new WdaError('invalid argument', `Invalid locator requested: ${using}`);
  }
}
