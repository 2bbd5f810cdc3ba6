import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, times } from './farm.js';

const MARKS = 5;
const TICK_MS = 5500;

/** Each session is queued, granted, used with its own token, and ended. No two ask for quite the same. */
export async function memory(farm, sized) {
  await farm.addPhones(times(8, (number) => ({ id: `phone-${number}`, osVersion: '17.5' })));
  const figures = {};
  const step = sized(10_000 / MARKS);
  for (let done = 0; done < step * MARKS; done += step) {
    await inParallel(
      16,
      times(step, (number) => done + number),
      async (number) => {
        const request = { name: `session-${number}`, device: { os: `16.${number % 10_000}+` }, wait: 60 };
        const { id, token } = await farm.ask('POST', 'sessions', request);
        await farm.ask('POST', `sessions/${id}/tools/look`, {}, token);
        await farm.ask('DELETE', `sessions/${id}`);
      },
    );
    // What a session leaves in the caches goes at the next tick.
    await sleep(TICK_MS);
    const { heapUsed, rss } = await farm.measure({ collect: true });
    figures[`after ${done + step} sessions`] = {
      'heap, MB': Math.round(heapUsed / 1e5) / 10,
      'resident, MB': Math.round(rss / 1e6),
    };
  }
  return figures;
}
