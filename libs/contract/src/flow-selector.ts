// How a Maestro flow names an element. The rules for matching one are in libs/screen/src/targets/selecting.ts.
import { z } from 'zod';
import { fields } from './fields.js';
import { LIMITS } from './limits.js';

/** Maestro's reader takes any scalar where it wants a text, and a text where it wants a number or a flag. */
export const flowText = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string().max(LIMITS.typedCharacters),
);
export const flowFlag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });

export function flowNumber(least: number, most: number): z.ZodType<number> {
  const toNumber = (value: unknown): unknown =>
    typeof value === 'string' && /^\s*[-+]?\d[\d_]*(\.\d+)?\s*$/.test(value)
      ? Number(value.replaceAll('_', ''))
      : value;
  return z.preprocess(toNumber, z.number().min(least).max(most));
}

export const DIRECTIONS_FROM_ANCHOR = ['below', 'above', 'leftOf', 'rightOf'] as const;
export const FLOW_STATES = ['enabled', 'selected', 'checked', 'focused'] as const;

export interface FlowSelector
  extends
    Partial<Record<(typeof DIRECTIONS_FROM_ANCHOR)[number] | 'childOf' | 'containsChild', FlowSelector>>,
    Partial<Record<(typeof FLOW_STATES)[number] | 'optional', boolean>>,
    Partial<Record<'index' | 'width' | 'height' | 'tolerance' | 'repeat' | 'delay', number>> {
  /** These two are regular expressions. */
  text?: string;
  id?: string;
  containsDescendants?: FlowSelector[];
  /** `text`, `square` and `long-text`, with spaces between. */
  traits?: string;
  /** `x,y`: on the element if one is named, else on the screen. */
  point?: string;
  label?: string;
}

export const flowPoint = z
  .string()
  .regex(
    /^\s*(\d+(\.\d+)?\s*,\s*\d+(\.\d+)?|(100|\d\d?(\.\d+)?)%?\s*,\s*(100|\d\d?(\.\d+)?)%?)\s*$/,
    'expected a point such as "50%,50%" or "100,200"',
  );

const pattern = flowText.pipe(z.string().max(LIMITS.targetCharacters)).optional();
const size = flowNumber(0, 100_000).optional();
const flag = flowFlag.optional();
const other = z.lazy(() => flowSelectorSchema);

export const flowSelectorSchema: z.ZodType<FlowSelector> = z.preprocess(
  (value) => (typeof value === 'object' || value === undefined ? value : { text: value }),
  fields({
    text: pattern,
    id: pattern,
    index: flowNumber(-10_000, 10_000).optional(),
    enabled: flag,
    selected: flag,
    checked: flag,
    focused: flag,
    width: size,
    height: size,
    tolerance: size,
    traits: z
      .string()
      .regex(/^((text|square|long[-_]text)( |$))+$/i, 'expected some of text, square and long-text')
      .optional(),
    below: other.optional(),
    above: other.optional(),
    leftOf: other.optional(),
    rightOf: other.optional(),
    childOf: other.optional(),
    containsChild: other.optional(),
    containsDescendants: z.array(other).max(100).optional(),
    css: z.never('only web pages have CSS selectors, and Tapyard drives apps').optional(),
    // Maestro takes a tap's options and a command's own on every selector.
    point: flowPoint.optional(),
    repeat: flowNumber(-100, 100).optional(),
    delay: flowNumber(-10_000, 10_000).optional(),
    optional: flag,
    label: flowText.optional(),
    retryTapIfNoChange: flag,
    waitUntilVisible: flag,
    waitToSettleTimeoutMs: flowNumber(0, Infinity).optional(),
  }),
);

const NAMING_KEYS = [
  ...(['text', 'id', 'index', 'width', 'height', 'traits', 'childOf', 'containsChild', 'containsDescendants'] as const),
  ...FLOW_STATES,
  ...DIRECTIONS_FROM_ANCHOR,
];

/** The keys of a selector that say which element is meant. */
export function namingKeysOf(selector: FlowSelector): (typeof NAMING_KEYS)[number][] {
  return NAMING_KEYS.filter((key) => selector[key] !== undefined);
}
