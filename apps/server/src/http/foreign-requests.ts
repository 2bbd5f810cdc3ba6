import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { RequestHandler } from 'express';
import type { Settings } from '../infrastructure/settings.js';
import { ApiError } from './api-error.js';
import { sendError } from './error.filter.js';

const OWN_NAMES = ['localhost', hostname().toLowerCase()];
const OTHER_SITES = 'The farm does not answer pages of other sites.';

/** What a browser says of a request, even one without Origin. Another port of this computer is `same-site`. */
export function isFromAnotherOrigin(headers: IncomingHttpHeaders): boolean {
  return ['cross-site', 'same-site'].includes(headers['sec-fetch-site'] as string);
}

/** Why a request may come from a web page of another site, directly or by DNS rebinding. */
export function whyForeign(headers: IncomingHttpHeaders, { listen, publicUrl }: Settings): string | undefined {
  const { host = '', origin } = headers;
  const [, ipv6, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/.exec(host.toLowerCase()) ?? [];
  const name = ipv6 ?? plain ?? '';
  // Rebinding needs a name, so an address is always safe.
  const isOurs = isIP(name) !== 0 || [...OWN_NAMES, listen, publicUrl?.hostname].includes(name);
  if (!isOurs) return 'The farm does not answer to that host name. Start it with --public-url to give it one.';

  // A person may follow a link here, or come back from their identity provider. No cookie signs such a request in.
  if (isFromAnotherOrigin(headers) && headers['sec-fetch-dest'] !== 'document') return OTHER_SITES;
  const isDirect = origin === `http://${host}` && host !== publicUrl?.host;
  return origin === undefined || origin === publicUrl?.origin || isDirect ? undefined : OTHER_SITES;
}

export function refuseForeignRequests(settings: Settings): RequestHandler {
  return (request, response, next) => {
    const refusal = whyForeign(request.headers, settings);
    if (refusal) sendError(response, new ApiError(403, 'forbidden', refusal));
    else next();
  };
}
