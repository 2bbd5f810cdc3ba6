// One part of a local farm, in a process of its own. It loads its code at once, starts when the supervisor sends its
// options, and stops when the channel closes, which it also does when the supervisor is killed.
import { on } from 'node:events';
import type { FarmAddress } from '../../../host/src/main.js';
import { pasteable } from '../installation.js';
import { describeFailure, UserError } from '../terminal/failure.js';
import { print } from '../terminal/output.js';
import { loadDemoPhones } from './demo-phones.js';
import { type Addresses, type PartName, type PartOptions, type PartReport, STOPPING_MS } from './part.js';

interface Running<Name extends PartName> {
  addresses: Addresses[Name];
  close(): Promise<void>;
  stopped?: Promise<void>;
}

/** Listened to from the start, since a message that nobody hears is lost. It ends when the channel closes. */
const messages = on(process, 'message', { close: ['disconnect'] });

async function nextMessage<Message>(): Promise<Message | undefined> {
  return ((await messages.next()).value as [Message] | undefined)?.[0];
}

async function toldFarm(): Promise<FarmAddress> {
  const farm = await nextMessage<FarmAddress>();
  if (!farm) throw new UserError('The farm did not start.');
  return farm;
}

const LOADERS: { [Name in PartName]: () => Promise<(options: PartOptions[Name]) => Promise<Running<Name>>> } = {
  async server() {
    const { startServer } = await import('../../../server/src/main.js');
    return async (options) => {
      const server = await startServer(options);
      return { addresses: { url: server.url, localUrl: server.localUrl }, close: () => server.close() };
    };
  },
  async host() {
    const { startHostAhead } = await import('../../../host/src/main.js');
    return async ({ farmFolder, farm, ...options }) => {
      const commandLine = (...args: string[]): string => pasteable(...args, '--data', farmFolder);
      return {
        ...(await startHostAhead({ ...options, say: print, commandLine }, Promise.resolve(farm ?? toldFarm()))),
        addresses: {},
      };
    };
  },
  phone: loadDemoPhones,
};

function report(news: PartReport): Promise<void> {
  return new Promise((resolve) => process.send?.(news, () => resolve()));
}

async function run<Name extends PartName>(name: Name): Promise<void> {
  const dismissed = new Promise<undefined>((resolve) => {
    if (!process.connected) resolve(undefined);
    process.once('disconnect', () => resolve(undefined));
  });
  void dismissed.then(() => setTimeout(() => process.exit(1), STOPPING_MS));

  const start = await LOADERS[name]();
  const options = await Promise.race([dismissed, nextMessage<PartOptions[Name]>()]);
  if (!options) return;
  const running = await start(options);
  try {
    await report({ addresses: running.addresses });
    await Promise.race([dismissed, running.stopped ?? dismissed]);
  } finally {
    await running.close();
  }
}

// A terminal or a service manager signals the whole group. The supervisor then stops the parts in order.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);
try {
  await run(process.argv[2] as PartName);
  process.exit(0);
} catch (error) {
  await report({ failure: describeFailure(error).text });
  process.exit(1);
}
