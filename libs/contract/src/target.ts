import { z } from 'zod';
import { countGiven, fields } from './fields.js';
import { LIMITS } from './limits.js';

export const wordsSchema = z
  .string()
  .max(LIMITS.targetCharacters)
  .regex(/[^\s\p{Cf}]/u, 'must not be blank');

/** Points, or a share of the screen such as `"50%"`. */
export const coordinateSchema = z.union([z.number(), z.string().regex(/^\d+(\.\d+)?%$/)], {
  error: 'expected points or a share such as "50%"',
});
export type Coordinate = z.infer<typeof coordinateSchema>;

const NAMING_KEYS = ['ref', 'id', 'label', 'text'] as const;
export const RELATIONS = ['below', 'above', 'leftOf', 'rightOf', 'inside'] as const;
export type Relation = (typeof RELATIONS)[number];

const naming = {
  ref: z
    .string()
    .regex(/^[eo]\d{1,9}$/, 'expected a ref from an answer, such as "e3"')
    .optional(),
  id: wordsSchema.optional(),
  label: wordsSchema.optional(),
  text: wordsSchema.optional(),
  index: z.int().min(0).optional(),
};

/** A bare string is short for `{text}`, or for `{ref}` when it looks like one. */
export function expandString(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return /^[eo]\d+$/.test(value) ? { ref: value } : { text: value };
}

/** The element that a target is placed against. */
const anchorSchema = z.preprocess(
  expandString,
  fields(naming).refine((anchor) => countGiven(anchor, NAMING_KEYS) === 1, 'give exactly one of ref, id, label, text'),
);
export type Anchor = z.infer<typeof anchorSchema>;

const targetFields = fields({
  ...naming,
  x: coordinateSchema.optional(),
  y: coordinateSchema.optional(),
  below: anchorSchema.optional(),
  above: anchorSchema.optional(),
  leftOf: anchorSchema.optional(),
  rightOf: anchorSchema.optional(),
  inside: anchorSchema.optional(),
});
export const TARGET_KEYS = Object.keys(targetFields.shape);

/** The relations are left to the description of `tap`, because each would repeat all this. */
const listedTarget = {
  ...Object.fromEntries(NAMING_KEYS.map((key) => [key, { type: 'string' }])),
  index: { type: 'integer' },
  x: { type: ['number', 'string'] },
  y: { type: ['number', 'string'] },
};

export const targetSchema = z
  .preprocess(
    expandString,
    targetFields.refine((target) => {
      const coordinates = countGiven(target, ['x', 'y']);
      if (coordinates === 0) return countGiven(target, NAMING_KEYS) === 1;
      return coordinates === 2 && countGiven(target, TARGET_KEYS) === 2;
    }, 'give exactly one of ref, id, label, text, or else x and y alone'),
  )
  .meta({ listedAs: { type: 'object', properties: listedTarget } });
export type Target = z.infer<typeof targetSchema>;

const CONDITION_KEYS = ['text', 'id', 'label'] as const;

export const conditionShape = {
  text: wordsSchema.optional(),
  id: wordsSchema.optional(),
  label: wordsSchema.optional(),
  gone: z.boolean().optional(),
};

export function namesOneElement(condition: object): boolean {
  return countGiven(condition, CONDITION_KEYS) === 1;
}
export const NAME_ONE_ELEMENT = 'give exactly one of text, id, label';

/** Something is on the screen or, with `gone`, is not. */
export const conditionSchema = fields(conditionShape).refine(namesOneElement, NAME_ONE_ELEMENT);
export type Condition = z.infer<typeof conditionSchema>;
