import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { ApiErrorBody } from '#contract';
import { codeOf, StartupError, type Teardown } from '#lifecycle';
import type { Settings } from './settings.js';
import { within } from './timing.js';

export interface Port {
  server: Server;
  url: string;
  /** How this computer reaches it, whatever the public URL is. */
  localUrl: string;
  /** Until this is called, every request is told that the farm is starting. */
  serve(routes: RequestListener): void;
  /** Aborts when `drain` is called. */
  stopping: AbortSignal;
  /** Turns new requests away, and gives those in hand time to be answered. */
  drain(): Promise<void>;
}

/** Longer than the pauses of clients and load balancers, so that they do not reuse a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;

/** Within the 30 s after which Kubernetes kills a pod by default, with time left to close. */
const DRAIN_MS = 20_000;
/** A call in hand may need its host to fetch a build, or to send a picture. */
const HOST_ROUTES = '/api/v1/host/';

function turnAway(response: ServerResponse, message: string): void {
  const body: ApiErrorBody = { error: { code: 'unavailable', message } };
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1', connection: 'close' });
  response.end(JSON.stringify(body));
}

/** Takes the port before anything slow starts, so that a taken one is reported at once. */
export async function openPort(settings: Settings, teardown: Teardown): Promise<Port> {
  let listener: RequestListener | undefined;
  const stopping = new AbortController();
  const inHand = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (!listener) return turnAway(response, 'The farm is starting. Try again shortly.');
    if (stopping.signal.aborted && !request.url?.startsWith(HOST_ROUTES)) {
      return turnAway(response, 'This server is stopping, and did nothing. Try again shortly.');
    }
    inHand.add(response.once('close', () => inHand.delete(response)));
    listener(request, response);
  });
  try {
    await once(server.listen(settings.port, settings.listen), 'listening');
  } catch (error) {
    throw new StartupError(explain(codeOf(error), settings));
  }
  teardown.add(() => server.close().closeAllConnections());

  const { address, port } = server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  const localUrl = `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
  return {
    server,
    localUrl,
    url: settings.publicUrl?.origin ?? localUrl,
    serve: (routes) => (listener = routes),
    stopping: stopping.signal,
    async drain() {
      const awaited = [...inHand].filter((response) => !isSubscription(response));
      const answered = Promise.all(awaited.map((response) => once(response, 'close')));
      stopping.abort();
      await within(DRAIN_MS, answered).catch(() => {});
    },
  };
}

/** An event stream that is only read has no end to wait for. */
function isSubscription({ req: { method, headers } }: ServerResponse): boolean {
  return method === 'GET' && (headers.accept ?? '').includes('text/event-stream');
}

function explain(code: string, { port, listen }: Settings): string {
  if (code === 'EADDRINUSE')
    return `Port ${port} is taken: stop the program that uses it, or choose another with --port.`;
  if (code === 'EACCES') return `Port ${port} needs more rights than this user has: choose another with --port.`;
  return `Cannot listen on ${listen} (${code}): give --listen an address of this computer.`;
}
