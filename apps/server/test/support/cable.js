import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A way to a test's own service that can be cut and mended. `url` leads through it. */
export async function cableTo(service) {
  const { hostname, port } = new URL(service);
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const ends = [near, connect(Number(port), hostname)];
    for (const socket of ends) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => ends.forEach((end) => end.destroy()));
    }
    near.pipe(ends[1]).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: Object.assign(new URL(service), { host: `127.0.0.1:${server.address().port}` }).href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
    close: () => server.close(),
  };
}
