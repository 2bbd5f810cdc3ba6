import { z } from 'zod';
import type { Node } from '../tree/node.js';
import { click } from './elements.js';
import { RunnerError } from './errors.js';
import type { Call, Routes } from './route.js';

// AlertHelpers.java knows a dialog and its buttons by these ids, so buttons with ids of their own are unknown to it.
const TITLE = /:id\/(alertTitle|custom|permission_message)$/;
const BUTTON = /^android:id\/button\d+$|:id\/permission_\w+_button$/;
const CHOICES = { accept: /\/button1$|_allow_/, dismiss: /\/button2$|_deny_/ };

async function alertNodes({ session }: Call): Promise<Node[]> {
  const elements = await session.elements();
  const title = elements.find(({ node }) => TITLE.test(node.id ?? ''));
  if (!title) throw new RunnerError('no such alert', 'No alert is present on the screen');
  return elements.filter(({ node, appId }) => node.id && appId === title.appId).map(({ node }) => node);
}

async function answer(call: Call, choice: keyof typeof CHOICES): Promise<void> {
  const { buttonLabel } = z.object({ buttonLabel: z.string().nullish() }).parse(call.body);
  const buttons = (await alertNodes(call)).filter(({ id = '' }) => BUTTON.test(id));
  const button = buttonLabel
    ? buttons.find(({ text }) => text === buttonLabel)
    : (buttons.find(({ id = '' }) => CHOICES[choice].test(id)) ?? buttons[0]);
  if (!button) throw new RunnerError('invalid element state', 'The expected button cannot be detected on the alert');
  await click(call.android, button);
}

export const alertRoutes: Routes = {
  'GET /alert/text': async (call) =>
    (await alertNodes(call)).flatMap(({ id = '', text }) => (text && !BUTTON.test(id) ? [text] : [])).join('\n'),
  'POST /alert/accept': (call) => answer(call, 'accept'),
  'POST /alert/dismiss': (call) => answer(call, 'dismiss'),
};
