import type { Rect } from '../../model/geometry.js';
import type { Element } from './element.js';

export type AttributeValue = string | number | boolean | Rect | null;

/** Each of these is a separate question to the phone's accessibility service. */
export const COSTLY_ATTRIBUTES = ['visible', 'accessible', 'hittable'];

const READERS = new Map<string, (element: Element) => AttributeValue | undefined>([
  ['type', ({ type }) => type],
  ['name', ({ name }) => name],
  ['label', ({ draft }) => draft.label],
  ['value', ({ draft }) => draft.value],
  ['placeholderValue', ({ draft }) => draft.placeholder],
  ['traits', ({ draft }) => draft.traits ?? ''],
  ['rect', ({ frame }) => frame],
  ['frame', ({ frame }) => frame],
  ['index', ({ index }) => index],
  ['enabled', ({ draft }) => !draft.disabled],
  ['selected', ({ draft }) => Boolean(draft.selected)],
  ['visible', ({ visible }) => visible],
  ['hittable', ({ visible }) => visible],
  ['accessible', ({ accessible }) => accessible],
  ['nativeAccessibilityElement', ({ draft }) => Boolean(draft.accessible)],
  ['accessibilityContainer', (element) => element.descendants().some(({ accessible }) => accessible)],
  // This is the focus of tvOS, not of the keyboard.
  ['focused', () => false],
]);

/** WDA knows `visible` also as `wdVisible`, `isVisible` and `isWDVisible` (FBElementUtils.m). */
export function attributeReader(name: string): (element: Element) => AttributeValue {
  const read = READERS.get(name.replace(/^(?:isWD|wd|is)([A-Z])/, (_, first: string) => first.toLowerCase()));
  if (!read)
    throw new Error(`The attribute '${name}' is unknown. Valid attribute names are: ${[...READERS.keys()].join(', ')}`);
  return (element) => read(element) ?? null;
}
