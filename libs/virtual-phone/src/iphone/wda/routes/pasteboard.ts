import { z } from 'zod';
import { isRunnerApp } from '../../runner.js';
import { WdaError } from '../errors.js';
import { eitherWay, type OpenCall, type Route } from '../route.js';

const Content = z.object({ content: z.string('Cannot decode the pasteboard content from base64') });

/** FBPasteboard.m. The phone's clipboard holds only text. */
function contentType({ body }: OpenCall): string {
  const given = z.object({ contentType: z.string().nullish() }).parse(body).contentType ?? 'plaintext';
  const type = given.toLowerCase();
  if (type === 'image') throw new WdaError('unsupported operation', 'The virtual iPhone cannot copy images');
  if (type !== 'plaintext' && type !== 'url') throw new Error(`Unsupported content type: ${given}`);
  return type;
}

/** iOS shows an app in the background an empty pasteboard and drops what it writes, with no error. */
function mayUsePasteboard({ wda }: OpenCall): boolean {
  return isRunnerApp(wda.phone.front?.app.id);
}

function setPasteboard(call: OpenCall): void {
  const text = Buffer.from(Content.parse(call.body).content, 'base64').toString();
  contentType(call);
  if (mayUsePasteboard(call)) call.wda.phone.device.set('clipboard', text);
}

function getPasteboard(call: OpenCall): string {
  const { clipboard } = call.wda.phone.device.conditions;
  const hasType = contentType(call) === 'plaintext' || URL.canParse(clipboard);
  return hasType && mayUsePasteboard(call) ? Buffer.from(clipboard).toString('base64') : '';
}

export const pasteboardRoutes: Route[] = [
  eitherWay('POST /wda/setPasteboard', setPasteboard),
  eitherWay('POST /wda/getPasteboard', getPasteboard),
];
