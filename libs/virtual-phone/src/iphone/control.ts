import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http';
import type { Phone } from '../model/phone.js';
import { createControlServer } from '../serving/control.js';
import { sendJson } from '../serving/json.js';

type Actions = Record<'startRunner' | 'trust' | 'distrust', () => void>;

/** Anything else might be from a web page, and is left to the shared server's checks. */
function isFromProgram({ headers, socket }: IncomingMessage): boolean {
  const [name = '', port] = headers.host?.split(':') ?? [];
  return !headers.origin && ['127.0.0.1', 'localhost'].includes(name) && Number(port) === socket.localPort;
}

/** The control port of every virtual phone, with the routes that only an iPhone has. */
export function createIphoneControlServer(phone: Phone, actions: Actions): Server {
  const routes = new Map([
    ['POST /startRunner', actions.startRunner],
    ['POST /faults/trust', actions.trust],
    ['POST /faults/distrust', actions.distrust],
  ]);
  const server = createControlServer(phone);
  const [shared] = server.listeners('request') as [RequestListener];
  return server.off('request', shared).on('request', (request: IncomingMessage, response: ServerResponse) => {
    const act = routes.get(`${request.method} ${request.url}`);
    if (!act || !isFromProgram(request)) return shared(request, response);
    try {
      act();
      sendJson(response, 200, JSON.stringify({ ok: true }));
    } catch (error) {
      sendJson(response, 400, JSON.stringify({ error: (error as Error).message }));
    }
  });
}
