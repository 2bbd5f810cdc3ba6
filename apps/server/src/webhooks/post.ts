import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { useAgent } from 'request-filtering-agent';
import { Webhook } from 'standardwebhooks';
import { codeOf } from '#lifecycle';
import { VERSION } from '../infrastructure/version.js';

const TIMEOUT_SECONDS = 10;

interface Message {
  id: string;
  body: string;
  url: string;
  mayReachPrivate: boolean;
}

/** One try. No redirect is followed and no answer is read, so a webhook is no window into another service. */
export async function post(message: Message, secret: string): Promise<{ isDelivered: boolean; result: string }> {
  const { id, body, url, mayReachPrivate } = message;
  const now = new Date();
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const request = (url.startsWith('https:') ? https : http).request(url, {
      method: 'POST',
      agent: mayReachPrivate ? false : useAgent(url),
      signal,
      headers: {
        'content-type': 'application/json',
        'user-agent': `Tapyard/${VERSION}`,
        'webhook-id': id,
        'webhook-timestamp': Math.floor(now.getTime() / 1000),
        'webhook-signature': new Webhook(secret).sign(id, now, body),
      },
    });
    const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
    response.destroy();
    const status = response.statusCode as number;
    return { isDelivered: status >= 200 && status < 300, result: `HTTP ${status}` };
  } catch (error) {
    return { isDelivered: false, result: signal.aborted ? `No answer within ${TIMEOUT_SECONDS} s.` : explain(error) };
  }
}

function explain(error: unknown): string {
  // The agent's refusals have no code.
  return String(error).includes('is not allowed')
    ? "The address is not public. Only a farm admin's webhook may reach it."
    : `The receiver could not be reached (${codeOf(error)}).`;
}
