import { io, type Socket } from 'socket.io-client';

const RETRY_MS = 2000;

/** A connection of its own under the person's cookie. It comes back by itself until `signal` aborts. */
export function openSocket(namespace: string, auth: object, signal: AbortSignal): Socket {
  const socket = io(namespace, { transports: ['websocket'], forceNew: true, reconnectionDelayMax: RETRY_MS, auth });
  // socket.io gives up once it is refused, which a farm without its database also does.
  socket.on('connect_error', () => socket.active || setTimeout(() => signal.aborted || socket.connect(), RETRY_MS));
  signal.addEventListener('abort', () => socket.disconnect());
  return socket;
}
