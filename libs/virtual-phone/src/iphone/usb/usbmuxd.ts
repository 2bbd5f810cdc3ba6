import { createServer } from 'node:net';
import { listenOnLoopback } from '../../serving/loopback.js';
import type { VirtualIphone } from '../start.js';

export interface VirtualUsbmuxd {
  /** `host:port`, as USBMUXD_SOCKET_ADDRESS takes it. */
  address: string;
  /** From now on the phone is listed, except while a fault has it unplugged or rebooting. */
  plug(iphone: VirtualIphone): void;
  close(): Promise<void>;
}

export async function startVirtualUsbmuxd({ port = 0 }: { port?: number } = {}): Promise<VirtualUsbmuxd> {
  // The plist and zip libraries are loaded only by those who plug a phone in.
  const { Multiplexer } = await import('./multiplexer.js');
  const multiplexer = new Multiplexer();
  const server = createServer({ noDelay: true }, (socket) => multiplexer.accept(socket));
  const listener = await listenOnLoopback(server, port);
  return {
    address: new URL(listener.url).host,
    plug: (iphone) => multiplexer.plug(iphone.device),
    close: () => {
      multiplexer.unplugAll();
      return listener.close();
    },
  };
}
