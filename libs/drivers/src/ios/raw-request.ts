import { z } from 'zod';
import { type RawRequest, ToolError } from '#contract';
import type { WebDriverClient } from '../webdriver-client.js';

const IN_SESSION = /^\/session(?=\/)/;

/** The runner has one session, and it is the driver's. A path under /session/ is sent in that, and names no id. */
export async function sendRaw(wda: WebDriverClient, { path, body, method }: RawRequest): Promise<string> {
  if (path === undefined) throw new ToolError('unsupported', 'An iPhone has no shell. Give path, for WebDriverAgent.');
  const verb = method ?? (body ? 'POST' : 'GET');
  const request = { method: verb, body: verb === 'POST' ? (body ?? {}) : undefined, acts: verb !== 'GET' };
  const value = IN_SESSION.test(path)
    ? await wda.inSession({ ...request, path: path.replace(IN_SESSION, '') }, z.unknown())
    : await wda.send({ ...request, path }, z.unknown());
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}
