import { z } from 'zod';
import { isWebDriverError, type Request, type WebDriverClient } from '../webdriver-client.js';

export const LAUNCH_MS = 30_000;
export const STATUS: Request = { method: 'GET', path: '/status', timeoutMs: 4000 };

/** A fact that an older runner, or an element that has gone, cannot give. */
export async function ask<Value>(
  wda: WebDriverClient,
  path: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  try {
    return await wda.inSession({ method: 'GET', path }, schema);
  } catch (error) {
    if (isWebDriverError(error, 'unknown command', 'stale element reference')) return undefined;
    throw error;
  }
}

export async function appInFront(wda: WebDriverClient): Promise<string | undefined> {
  return (await ask(wda, '/wda/activeAppInfo', z.object({ bundleId: z.string() })))?.bundleId;
}
