import { z } from 'zod';
import { centre, clamp } from '../../model/geometry.js';
import { nameOf } from '../../model/log.js';
import { Stroke } from '../../model/stroke.js';
import type { Android } from '../android.js';
import { KEYCODES, pressKeycode, setText } from '../keys.js';
import { descendants, type Node } from '../tree/node.js';
import { type Attributes, sourceAttributes, textOf } from '../tree/xml.js';
import { invalid, RunnerError } from './errors.js';
import type { Call, Routes } from './route.js';
import { notFound, type Element } from './session.js';
import { parseUiSelector } from './ui-selector.js';

const Search = z.object({ strategy: z.string(), selector: z.string(), context: z.string().nullish() });
const Keys = z.object({ text: z.string(), replace: z.boolean().nullish() });

export function click(android: Android, { bounds }: Node): Promise<void> {
  return android.touch([Stroke.press(android.toPoints(centre(bounds)), 0)]);
}

function matcher({ strategy, selector }: z.output<typeof Search>): (element: Element) => boolean {
  if (strategy === 'id') return ({ node, appId }) => node.id === selector || node.id === `${appId}:id/${selector}`;
  if (strategy === 'accessibility id') return ({ node }) => node.description === selector;
  if (strategy === 'class name') return ({ node }) => node.className === selector;
  if (strategy === '-android uiautomator') {
    const fits = parseUiSelector(selector);
    return ({ node }) => fits(node);
  }
  throw new RunnerError('invalid selector', `The virtual phone does not support the locator strategy '${strategy}'`);
}

async function search({ session, body }: Call): Promise<Element[]> {
  const request = Search.parse(body);
  const found = (await session.elements()).filter(matcher(request));
  if (!request.context) return found;
  const inside = descendants((await session.element(request.context)).node).map(({ placed }) => placed?.key);
  return found.filter(({ key }) => inside.includes(key));
}

/** The element in the path, or else the one with the focus. */
async function target({ session, parameters: [id] }: Call): Promise<Node> {
  return (await (id === undefined ? session.focused() : session.element(id))).node;
}

function setProgress({ phone }: Android, { placed }: Node, text: string): void {
  if (!text.trim() || Number.isNaN(Number(text))) throw invalid(`Cannot convert '${text}' to float`);
  const value = String(clamp(Number(text), 0, 100) / 100);
  if (placed?.view.adjust?.(value)) phone.log.record({ type: 'adjust', view: nameOf(placed), value });
  phone.timeline.changed();
}

/**
 * Follows SendKeysToElement.java, with its quirks. To append, it reads the field first, and so gets a password's
 * bullets. It takes a field that shows a hint once cleared to have been empty, and so loses its text. A backslash and
 * an n at the end press Enter, and stay in the text.
 */
async function sendKeys(call: Call): Promise<void> {
  const { android } = call;
  const node = await target(call);
  const { text, replace } = Keys.parse(call.body);
  if (node.progress !== undefined) return setProgress(android, node, text);
  if (!node.placed?.view.input) {
    throw new RunnerError(
      'invalid element state',
      `Cannot set the element to '${text}'. Did you interact with the correct element?`,
    );
  }
  android.stored.selection = undefined;
  setText(android.phone, node.placed, (replace || node.hint ? '' : textOf(node)) + text);
  android.noteInput();
  if (text.endsWith('\\n')) await pressKeycode(android, KEYCODES.ENTER);
}

/** Of the source's attributes, those that UiObject2Element.java gives one at a time. */
const ASKABLE = new Set([
  ...['text', 'content-desc', 'class', 'resource-id', 'package', 'hint', 'bounds', 'displayed', 'is-collection'],
  ...['enabled', 'checkable', 'checked', 'clickable', 'focusable', 'focused', 'long-clickable', 'scrollable'],
  ...['selected', 'password', 'selection-start', 'selection-end'],
]);

/** A caret is no selection, so its place cannot be learned (AxNodeInfoHelper.java). */
function selectionIn({ stored: { selection } }: Android, { placed }: Node): Attributes {
  if (!selection?.text || selection !== placed?.view.input) return {};
  return { 'selection-start': 0, 'selection-end': selection.text.length };
}

async function attribute({ android, session, parameters: [id = '', name = ''] }: Call): Promise<string | null> {
  const { node, appId } = await session.element(id);
  const aliases: Partial<Record<string, string>> = {
    name: 'text',
    className: 'class',
    contentDescription: 'content-desc',
  };
  const key = aliases[name] ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (!ASKABLE.has(key)) throw new RunnerError('unknown command', `'${name}' attribute is unknown for the element.`);
  const attributes = { ...sourceAttributes(node, appId, 0), ...selectionIn(android, node) };
  return attributes[key]?.toString() ?? null;
}

export const elementRoutes: Routes = {
  'POST /element': async (call) => {
    const [first] = await search(call);
    if (!first) throw notFound();
    return call.session.remember(first);
  },
  'POST /elements': async (call) => (await search(call)).map((element) => call.session.remember(element)),
  'GET /element/active': async ({ session }) => session.remember(await session.focused()),
  'POST /keys': sendKeys,
  'POST /element/:id/value': sendKeys,
  'POST /element/:id/clear': async (call) => {
    const { placed } = await target(call);
    if (placed) setText(call.android.phone, placed, '');
  },
  'POST /element/:id/click': async (call) => click(call.android, await target(call)),
  'GET /element/:id/text': async (call) => textOf(await target(call)),
  'GET /element/:id/name': async (call) => (await target(call)).description,
  'GET /element/:id/rect': async (call) => (await target(call)).bounds,
  'GET /element/:id/attribute/:name': attribute,
};
