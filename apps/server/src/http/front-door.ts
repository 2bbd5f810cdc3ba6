import express, { type Express, type RequestHandler } from 'express';
import { StartupError } from '#lifecycle';
import type { Settings } from '../infrastructure/settings.js';
import { refuseForeignRequests } from './foreign-requests.js';

/** Right for data. A route that serves a page, or a file worth caching, sets its own. */
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'SAMEORIGIN',
};

/** What every request passes before any route. */
export function frontDoor(settings: Settings, observe: RequestHandler): Express {
  const isHttps = settings.publicUrl?.protocol === 'https:';
  const headers = new Map(Object.entries(HEADERS));
  if (isHttps) headers.set('strict-transport-security', 'max-age=31536000');

  const door = express().disable('x-powered-by').disable('etag');
  try {
    door.set('trust proxy', settings.signIn.trustedProxies);
  } catch {
    throw new StartupError('TAPYARD_TRUST_PROXY is not valid: set it to a number of proxies, or to their addresses.');
  }
  door.use(observe, (_request, response, next) => {
    response.setHeaders(headers);
    next();
  });
  return door.use(refuseForeignRequests(settings));
}
