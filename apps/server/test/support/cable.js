import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * A way to a test's own service that can be cut, frozen and mended. `url` leads through it. Given several services,
 * it is a load balancer that sends each connection to the next.
 */
export async function cableTo(...services) {
  const sockets = new Set();
  let state = 'whole';
  let turn = 0;
  const server = createServer({ noDelay: true }, (near) => {
    if (state === 'cut') return near.destroy();
    const { hostname, port } = new URL(services[turn++ % services.length]);
    const ends = [near, connect({ port: Number(port), host: hostname, noDelay: true })];
    for (const [index, socket] of ends.entries()) {
      const other = ends[1 - index];
      sockets.add(socket);
      socket.on('data', (chunk) => other.write(chunk));
      socket.on('error', () => {});
      socket.on('close', () => sockets.delete(socket) && other.destroySoon());
      if (state === 'frozen') socket.pause();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function become(next, change) {
    state = next;
    for (const socket of sockets) change(socket);
  }
  return {
    url: Object.assign(new URL(services[0]), { host: `127.0.0.1:${server.address().port}` }).href,
    cut: () => become('cut', (socket) => socket.destroy()),
    /** Connections stay open, and what is sent arrives only once it is mended. */
    freeze: () => become('frozen', (socket) => socket.pause()),
    mend: () => become('whole', (socket) => socket.resume()),
    close: () => server.close(),
  };
}
