import { type Command, Redis } from 'ioredis';
import { createAdapter } from '@socket.io/redis-adapter';
import { codeOf, CONNECT_TIMEOUT_MS, StartupError, type Teardown } from '#lifecycle';
import { within } from './timing.js';

export interface RedisFanOut {
  adapterFor(farmId: string): ReturnType<typeof createAdapter>;
  isConnected(): boolean;
  onReconnect(listener: () => void): void;
}

/** The socket.io adapter never awaits its commands, so one that failed would end the process as unhandled. */
class AdapterClient extends Redis {
  override sendCommand(command: Command, stream?: Parameters<Redis['sendCommand']>[1]): unknown {
    command.promise.catch(() => {});
    return super.sendCommand(command, stream);
  }
}

export async function connectRedis(url: URL, teardown: Teardown): Promise<RedisFanOut> {
  const [publisher, subscriber] = await Promise.all([connect(url, teardown), connect(url, teardown)]);
  return {
    adapterFor: (key) => createAdapter(publisher, subscriber, { key }),
    isConnected: () => publisher.status === 'ready' && subscriber.status === 'ready',
    onReconnect: (listener) => subscriber.on('ready', listener),
  };
}

async function connect(url: URL, teardown: Teardown): Promise<Redis> {
  // A forwarded command must not arrive long after its caller was answered, so nothing is sent twice.
  const client = new AdapterClient(url.href, { lazyConnect: true, autoResendUnfulfilledCommands: false });
  teardown.add(() => client.disconnect());
  let cause = 'no answer';
  client.on('error', (error) => (cause = /^[A-Z]{4,}\b/.exec(error.message)?.[0] ?? codeOf(error)));
  try {
    await within(CONNECT_TIMEOUT_MS, client.connect());
  } catch {
    throw new StartupError(`Cannot use Redis at ${url.host} (${cause}): start it, or correct REDIS_URL.`);
  }
  return client;
}
