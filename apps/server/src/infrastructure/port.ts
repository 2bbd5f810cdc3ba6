import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { ApiErrorBody } from '#contract';
import { codeOf, StartupError, type Teardown } from '#lifecycle';
import type { Settings } from './settings.js';

export interface Port {
  server: Server;
  url: string;
  /** Until this is called, every request is told that the farm is starting. */
  serve(routes: RequestListener): void;
}

/** Longer than the pauses of clients and load balancers, so that they do not reuse a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;

const answerStarting: RequestListener = (_request, response) => {
  const body: ApiErrorBody = { error: { code: 'unavailable', message: 'The farm is starting. Try again shortly.' } };
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1', connection: 'close' });
  response.end(JSON.stringify(body));
};

/** Takes the port before anything slow starts, so that a taken one is reported at once. */
export async function openPort(settings: Settings, teardown: Teardown): Promise<Port> {
  let listener = answerStarting;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => listener(request, response));
  try {
    await once(server.listen(settings.port, settings.listen), 'listening');
  } catch (error) {
    throw new StartupError(explain(codeOf(error), settings));
  }
  teardown.add(() => server.close().closeAllConnections());

  const { address, port } = server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  return {
    server,
    url: settings.publicUrl?.origin ?? `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`,
    serve: (routes) => (listener = routes),
  };
}

function explain(code: string, { port, listen }: Settings): string {
  if (code === 'EADDRINUSE')
    return `Port ${port} is taken: stop the program that uses it, or choose another with --port.`;
  if (code === 'EACCES') return `Port ${port} needs more rights than this user has: choose another with --port.`;
  return `Cannot listen on ${listen} (${code}): give --listen an address of this computer.`;
}
