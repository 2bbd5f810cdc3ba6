import { RowCache } from '../src/infrastructure/cache.js';

test('a fresh reading fills an empty entry, leaves a full one, and keeps no row that is over', async () => {
  const loads = [];
  const load = async (key) => ({ isOver: key === 'over', reading: loads.push(key) });
  const cache = new RowCache({ subscribe() {} }, 'session', load, ({ isOver }) => !isOver);
  const readings = [];
  for (const way of ['fresh', 'get', 'fresh', 'get']) readings.push((await cache[way]('live')).reading);
  expect(readings).toEqual([1, 1, 2, 1]);
  await cache.fresh('over');
  await cache.get('over');
  expect(loads).toEqual(['live', 'live', 'over', 'over']);
});
