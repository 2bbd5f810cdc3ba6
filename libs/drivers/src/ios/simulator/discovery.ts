import { setTimeout as sleep } from 'node:timers/promises';
import type { Discovery, DiscoveryOptions } from '../../attached-device.js';
import { type ListedSimulator, Simctl } from './simctl.js';
import { Simulator } from './simulator.js';

const POLL_MS = 10_000;

/** Lists the iOS simulators of a Mac that has Xcode, whether they are booted or not. Elsewhere it finds none. */
export function discoverSimulators(options: DiscoveryOptions): Discovery {
  const known = new Map<string, Simulator>();
  const closing = new AbortController();
  const { signal } = closing;
  let hasComplained = false;

  function reconcile(simctl: Simctl, present: ListedSimulator[]): void {
    for (const udid of known.keys()) {
      if (present.some((listed) => listed.udid === udid)) continue;
      known.delete(udid);
      options.detached(udid);
    }
    for (const listed of present) {
      const simulator = known.get(listed.udid) ?? new Simulator(listed, simctl, options);
      simulator.update(listed);
      if (known.has(listed.udid)) continue;
      known.set(listed.udid, simulator);
      options.attached(simulator);
    }
  }

  async function refresh(simctl: Simctl): Promise<void> {
    try {
      reconcile(simctl, await simctl.list(signal));
      hasComplained = false;
    } catch (error) {
      if (hasComplained || signal.aborted) return;
      hasComplained = true;
      options.say(`Simulators cannot be listed (${(error as Error).message}). Open Xcode once, to finish its set-up.`);
    }
  }

  const found = Simctl.find(options.env);
  const ready = found.then((simctl) => simctl && refresh(simctl));
  const watching = ready.then(async () => {
    const simctl = await found;
    while (simctl && (await sleep(POLL_MS, true, { signal }).catch(() => false))) await refresh(simctl);
  });

  return {
    ready,
    async close() {
      closing.abort();
      await watching;
    },
  };
}
