import { z } from 'zod';
import type { Element } from '#screen';
import type { WebDriverClient } from '../webdriver-client.js';
import { ask, orUnknown } from './wda-queries.js';

const handleSchema = z.object({ ELEMENT: z.string() }).transform(({ ELEMENT }) => encodeURIComponent(ELEMENT));

/** An NSPredicate string literal. WebDriverAgent uses the predicate as a format, where a quoted `%` is plain. */
function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** WebDriverAgent's handle for the one node that an element was read from, if it finds that. */
export async function handleOf(wda: WebDriverClient, { native }: Element): Promise<string | undefined> {
  const { x, y, width, height } = native.frame;
  const type = native.type.startsWith('XCUIElementType') ? native.type : `XCUIElementType${native.type}`;
  const predicate = [
    `type == ${literal(type)}`,
    ...(native.name === undefined ? [] : [`name == ${literal(native.name)}`]),
    ...Object.entries({ x, y, width, height }).map(([key, value]) => `rect.${key} == ${value}`),
  ].join(' AND ');
  const body = { using: 'predicate string', value: predicate };
  const handles = await orUnknown(wda.inSession({ method: 'POST', path: '/elements', body }, z.array(handleSchema)));
  return handles?.at(-1);
}

/** The handle of the field that has the keyboard's focus. The XML source does not say which that is. */
export function focusedHandle(wda: WebDriverClient): Promise<string | undefined> {
  return ask(wda, '/element/active', handleSchema);
}
