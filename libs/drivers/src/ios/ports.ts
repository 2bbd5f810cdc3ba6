import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Ports that a program of ours has been given, and may not have opened yet. */
const reserved = new Set<number>();

async function tryPort(wanted: number): Promise<number | undefined> {
  const server = createServer().listen(wanted, '127.0.0.1');
  try {
    await once(server, 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (wanted === 0) throw error;
    return undefined;
  } finally {
    await new Promise((resolve) => server.close(resolve));
  }
}

export interface PortPair {
  /** The other is the next. */
  first: number;
  release(): void;
}

/** Two free neighbouring ports, which no other device of this host is given until they are released. */
export async function reservePortPair(): Promise<PortPair> {
  for (;;) {
    const first = await tryPort(0);
    if (first === undefined || first === 65535 || !(await tryPort(first + 1))) continue;
    const pair = [first, first + 1];
    if (pair.some((port) => reserved.has(port))) continue;
    for (const port of pair) reserved.add(port);
    return { first, release: () => pair.splice(0).forEach((port) => reserved.delete(port)) };
  }
}
