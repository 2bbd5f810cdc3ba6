import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { RequestHandler } from 'express';
import type { Settings } from '../infrastructure/settings.js';
import { ApiError } from './api-error.js';
import { sendError } from './error.filter.js';

const OWN_NAMES = ['localhost', hostname().toLowerCase()];

/** Why a request may come from a web page of another site, directly or by DNS rebinding. */
export function whyForeign({ host = '', origin }: IncomingHttpHeaders, settings: Settings): string | undefined {
  const [, ipv6, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/.exec(host.toLowerCase()) ?? [];
  const name = ipv6 ?? plain ?? '';
  // Rebinding needs a name, so an address is always safe.
  const isOurs = isIP(name) !== 0 || [...OWN_NAMES, settings.listen, settings.publicUrl?.hostname].includes(name);
  if (!isOurs) return 'The farm does not answer to that host name. Start it with --public-url to give it one.';
  if (origin === undefined || origin === `http://${host}` || origin === settings.publicUrl?.origin) return undefined;
  return 'The farm does not answer pages of other sites.';
}

export function refuseForeignRequests(settings: Settings): RequestHandler {
  return (request, response, next) => {
    const refusal = whyForeign(request.headers, settings);
    if (refusal) sendError(response, new ApiError(403, 'forbidden', refusal));
    else next();
  };
}
