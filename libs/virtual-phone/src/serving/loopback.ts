import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Faults } from '../model/faults.js';

export interface Listener {
  port: number;
  url: string;
  close(): Promise<void>;
}

/**
 * Serves on 127.0.0.1. With `cable`, every connection is cut while the phone is unplugged. The port stays bound, as
 * a forwarded port does, so that nothing else can take it meanwhile.
 */
export async function listenOnLoopback(server: Server, port: number, cable?: Faults): Promise<Listener> {
  const sockets = new Set<Socket>();
  const cutAll = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  server.on('connection', (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    if (cable?.unplugged) socket.destroy();
  });
  cable?.on('unplug', cutAll);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = (server.address() as AddressInfo).port;
  return {
    port: bound,
    url: `http://127.0.0.1:${bound}`,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      cutAll();
      await closed;
    },
  };
}
