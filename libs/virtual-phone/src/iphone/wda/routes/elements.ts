import { z } from 'zod';
import { attributeReader, type AttributeValue } from '../../tree/attributes.js';
import type { Element } from '../../tree/element.js';
import { WdaError } from '../errors.js';
import { locate } from '../locators.js';
import { inSession, type Call, type Route } from '../route.js';
import { hasKeyboardFocus } from './typing.js';

const Locator = z.object({ using: z.string(), value: z.string() });

/** What both the routes and `elementResponseAttributes` call these properties. */
const PROPERTIES = new Map<string, (element: Element) => AttributeValue>([
  ['name', attributeReader('type')],
  ['text', ({ draft }) => draft.value || draft.label || ''],
  ['rect', attributeReader('rect')],
  ['enabled', attributeReader('enabled')],
  ['displayed', attributeReader('visible')],
  ['selected', attributeReader('selected')],
]);

function requestedProperties({ wda }: Call, element: Element): Record<string, AttributeValue> {
  const properties: Record<string, AttributeValue> = {};
  if (wda.settings.shouldUseCompactResponses) return properties;
  for (const name of wda.settings.elementResponseAttributes.split(',')) {
    const attribute = /^(?:attribute\/(.+)|(type|label))$/.exec(name);
    const read = attribute ? attributeReader(attribute[1] ?? name) : PROPERTIES.get(name);
    if (read) properties[name] = read(element);
  }
  return properties;
}

async function search(call: Call, select: (root: Element) => Element[]): Promise<unknown[]> {
  const { wda, session, uuid } = call;
  const app = uuid ? session.recall(uuid).app : wda.activeApplication(session);
  const root = await (uuid ? wda.element(session, uuid) : wda.snapshot(app, wda.profile.snapshotMs));
  return select(root).map((element) => ({ ...session.remember(app, element), ...requestedProperties(call, element) }));
}

function findAll(call: Call): Promise<unknown[]> {
  const { using, value } = Locator.parse(call.body);
  return search(call, (root) => locate(root, using, value));
}

function first([found]: unknown[], using: string, value: string): unknown {
  if (!found) throw new WdaError('no such element', `unable to find an element using '${using}', value '${value}'`);
  return found;
}

async function findOne(call: Call): Promise<unknown> {
  const { using, value } = Locator.parse(call.body);
  return first(await search(call, (root) => locate(root, using, value).slice(0, 1)), using, value);
}

async function findActive(call: Call): Promise<unknown> {
  const found = await search(call, (root) =>
    root.descendants().filter((element) => hasKeyboardFocus(call.wda, element)),
  );
  return first(found, '(null)', '(null)');
}

export const elementRoutes: Route[] = [
  inSession('POST /element', findOne),
  inSession('POST /elements', findAll),
  inSession('POST /element/:uuid/element', findOne),
  inSession('POST /element/:uuid/elements', findAll),
  inSession('GET /element/active', findActive),
  inSession('GET /element/:uuid/attribute/:name', async ({ wda, session, uuid, name }) =>
    attributeReader(name)(await wda.element(session, uuid)),
  ),
  ...[...PROPERTIES].map(([name, read]) =>
    inSession(`GET /element/:uuid/${name}`, async ({ wda, session, uuid }) => read(await wda.element(session, uuid))),
  ),
];
