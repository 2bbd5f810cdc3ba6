import type { Session } from './session.js';
import type { Wda } from './wda.js';

export interface Call<InSession = Session> {
  wda: Wda;
  session: InSession;
  body: unknown;
  query: URLSearchParams;
  /** The path's `:uuid` and `:name`; empty where it has none. */
  uuid: string;
  name: string;
}

export type OpenCall = Call<Session | undefined>;

export interface Route {
  method: string;
  pattern: RegExp;
  /** Answered at once, instead of waiting its turn on the main thread. */
  standalone?: boolean;
  handle(call: OpenCall): unknown;
}

/** A reply's value that is already JSON. */
export class Serialised {
  constructor(readonly json: string) {}
}

export const SESSION_PREFIX = '/session/(?<session>[^/]+)';

function route(line: string, prefix: string, handle: Route['handle']): Route {
  const [method = '', path = ''] = line.split(' ');
  return { method, pattern: new RegExp(`^${prefix}${path.replace(/:(\w+)/g, '(?<$1>[^/]+)')}/?$`), handle };
}

/** Served only under /session/:id. The server has checked the id by the time `handle` runs. */
export function inSession(line: string, handle: (call: Call) => unknown): Route {
  return route(line, SESSION_PREFIX, (call) => handle(call as Call));
}

export function withoutSession(line: string, handle: Route['handle']): Route {
  return route(line, '', handle);
}

export function eitherWay(line: string, handle: Route['handle']): Route {
  return route(line, `(?:${SESSION_PREFIX})?`, handle);
}

export function standalone(queued: Route): Route {
  return { ...queued, standalone: true };
}
