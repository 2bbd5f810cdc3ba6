import { z } from 'zod';
import type { Element } from '../../tree/element.js';
import { WdaError } from '../errors.js';
import { eitherWay, inSession, type OpenCall, type Route } from '../route.js';

/** The system's alert comes before the app's (FBAlert.m). */
async function openAlert({ wda, session }: OpenCall): Promise<Element> {
  for (const app of [wda.springboard, wda.activeApplication(session)]) {
    const root = await wda.snapshot(app, wda.profile.elementMs);
    const alert = root.descendants().find(({ draft }) => draft.type === 'Alert');
    if (alert) return alert;
  }
  throw new WdaError('no such alert', 'An attempt was made to operate on a modal dialog when one was not open');
}

function partsOf(element: Element, type: string): Element[] {
  return element.descendants().filter(({ draft }) => draft.type === type);
}

async function alertText(call: OpenCall): Promise<string> {
  const alert = await openAlert(call);
  const captions = partsOf(alert, 'Button').flatMap((button) => button.descendants());
  const texts = partsOf(alert, 'StaticText').filter((text) => !captions.includes(text));
  return texts.map(({ draft }) => draft.label).join('\n');
}

/** Without a name, accepting is the last button and dismissing the first, whatever they say. */
async function answer(call: OpenCall, position: 0 | -1): Promise<void> {
  const { name } = z.object({ name: z.string().optional() }).parse(call.body);
  const buttons = partsOf(await openAlert(call), 'Button');
  const button = name === undefined ? buttons.at(position) : buttons.find(({ draft }) => draft.label === name);
  if (!button) throw new WdaError('invalid element state', `Failed to find button with label '${name}' for alert`);
  await call.wda.tap(button.hitPoint);
}

export const alertRoutes: Route[] = [
  eitherWay('GET /alert/text', alertText),
  eitherWay('POST /alert/accept', (call) => answer(call, -1)),
  eitherWay('POST /alert/dismiss', (call) => answer(call, 0)),
  inSession('GET /wda/alert/buttons', async (call) =>
    partsOf(await openAlert(call), 'Button').map(({ draft }) => draft.label),
  ),
];
