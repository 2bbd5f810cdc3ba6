import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../timing.js';
import { times } from './farm.js';

const PHONES = 4;
const CLIENTS = 16;
const SESSION_MS = 500;
const CLEAN_UP_MS = 50;
const WARM_UP_SESSIONS = 40;

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A phone is idle from when one client sends its DELETE until the next has its answer, less its host's clean-up. */
export async function idle(farm, sized) {
  const last = new Map();
  await farm.addPhones(
    times(PHONES, (number) => ({ id: `phone-${number}` })),
    async (id) => {
      const start = performance.now();
      await sleep(CLEAN_UP_MS);
      last.get(id).cleanUpMs = performance.now() - start;
    },
  );

  const turns = [];
  let unasked = WARM_UP_SESSIONS + sized(240);
  async function client() {
    while (unasked-- > 0) {
      const { id, devices } = await farm.ask('POST', 'sessions', { wait: 60 });
      const grantedAt = performance.now();
      const before = last.get(devices[0].id);
      if (before) turns.push({ ...before, idleMs: grantedAt - before.endedAt - before.cleanUpMs });
      await sleep(SESSION_MS);
      const endedAt = performance.now();
      last.set(devices[0].id, { endedAt, heldMs: endedAt - grantedAt });
      await farm.ask('DELETE', `sessions/${id}`);
    }
  }
  const [sessions, start] = [unasked, await farm.measure()];
  await Promise.all(times(CLIENTS, client));

  const counted = turns.slice(WARM_UP_SESSIONS);
  const [idleMs, heldMs, cleanUpMs] = ['idleMs', 'heldMs', 'cleanUpMs'].map((key) => counted.map((turn) => turn[key]));
  return {
    'hand-overs': counted.length,
    'idle, % of the time not spent cleaning': Number(((100 * sum(idleMs)) / (sum(idleMs) + sum(heldMs))).toFixed(2)),
    'idle p50, ms': percentile(idleMs, 0.5),
    'idle p95, ms': percentile(idleMs, 0.95),
    'scripted clean-up p50, ms': percentile(cleanUpMs, 0.5),
    'server processor time a session, ms': Math.round(((await farm.measure()).cpuMs - start.cpuMs) / sessions),
  };
}
