import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the ports that any system hands to outgoing connections, one of which could take ours before it is opened. */
const RANGE = { from: 20_000, to: 32_000 };
const TRIES = 200;

/** Ports that a program of ours has been given, and may not have opened yet. */
const reserved = new Set<number>();

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    return true;
  } catch {
    return false;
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
  for (let tries = 0; tries < TRIES; tries++) {
    const first = randomInt(RANGE.from, RANGE.to);
    if (!(await isFree(first)) || !(await isFree(first + 1))) continue;
    const pair = [first, first + 1];
    if (pair.some((port) => reserved.has(port))) continue;
    for (const port of pair) reserved.add(port);
    return { first, release: () => pair.splice(0).forEach((port) => reserved.delete(port)) };
  }
  throw new Error(`No port from ${RANGE.from} to ${RANGE.to} can be opened on loopback.`);
}
