import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { percentile, timed } from '../timing.js';
import { inParallel, times } from './farm.js';

const PROJECTS = 8;
const ASKERS = 50;
const CALLERS_AT_ONCE = 200;
const ENDS_PER_SECOND = 10;
const MODELS = { ios: ['iPhone14,5', 'iPhone15,2', 'iPhone16,1'], android: ['Pixel 7', 'Pixel 8', 'SM-S911B'] };
const TAGS = ['sim', 'nfc', 'lab-a', 'lab-b'];

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 7, numRuns, unbiased: true });

function phonesOf(count) {
  const facts = fc.constantFrom('ios', 'android').chain((platform) =>
    fc.record({
      platform: fc.constant(platform),
      model: fc.constantFrom(...MODELS[platform]),
      osVersion: fc.tuple(fc.integer({ min: 13, max: 18 }), fc.nat(5)).map((parts) => parts.join('.')),
      tags: fc.subarray(TAGS, { maxLength: 2 }),
    }),
  );
  return sample(facts, count).map((phone, number) => ({ ...phone, id: `phone-${number}` }));
}

/** Each selector describes some phone, so none is refused. One request in fifty is for a pair. */
function requestsFor(phones, count) {
  const selector = fc
    .tuple(fc.constantFrom(...phones), fc.nat(6))
    .map(([{ id, platform, model, osVersion, tags }, way]) => {
      const os = `${osVersion}+`;
      return [
        {},
        { platform },
        { id },
        { platform, os },
        { model },
        { tags },
        { model: `${model.slice(0, 6)}*`, os, tags },
      ][way];
    });
  const pair = fc.constant([{ platform: 'ios' }, { platform: 'android' }]);
  const devices = fc.oneof({ arbitrary: fc.tuple(selector), weight: 49 }, pair);
  return sample(
    fc.record({ devices, priority: fc.constantFrom(-1, 0, 0, 0, 1), project: fc.nat(PROJECTS - 1) }),
    count,
  );
}

/** Queues requests as rows, each a copy of its project's first session, and answers their ids in order. */
async function queue(farm, requests) {
  const rows = requests.map((request, number) => ({ ...request, id: `s-${String(number).padStart(10, '0')}` }));
  await farm.sql(
    `INSERT INTO "Session" (id, "projectId", owner, priority, selectors, apps, "createdAt", "idleAt")
     SELECT r.id, first."projectId", first.owner, r.priority, r.devices, '{}',
            timezone('utc', clock_timestamp()), timezone('utc', now()) + interval '10 minutes'
     FROM jsonb_to_recordset($1) AS r(id text, project int, priority int, devices jsonb)
     JOIN (SELECT DISTINCT "projectId", owner FROM "Session") first ON first."projectId" = 'team-' || r.project
     ORDER BY r.id`,
    [JSON.stringify(rows)],
  );
  // As autovacuum would have, while so many arrived.
  await farm.sql('ANALYZE');
  return rows;
}

/** From a host's word that a phone is clean, to the answer in the hands of the caller who gets it. */
export async function scale(farm, sized) {
  const phones = phonesOf(sized(1000));
  const freedAt = new Map();
  await farm.addPhones(phones, (id) => void freedAt.set(id, performance.now()));
  await farm.sql(
    'UPDATE "Device" d SET tags = r.tags FROM jsonb_to_recordset($1) AS r(id text, tags text[]) WHERE d.id = r.id',
    [JSON.stringify(phones)],
  );
  const tokens = [];
  for (let number = 0; number < PROJECTS; number++)
    tokens.push(await farm.addProject(`team-${number}`, { maxPriority: 1 }));

  const holders = [];
  await inParallel(50, phones, async ({ id }) => {
    const token = tokens[Number(id.split('-')[1]) % PROJECTS];
    holders.push({ ...(await farm.ask('POST', 'sessions', { device: { id }, wait: 60 }, token)), token });
  });
  const reserved = phones.slice(0, phones.length / 50).map(({ id }) => id);
  await farm.ask('PATCH', 'quotas/team-0', { reserved });
  await farm.ask('PATCH', 'quotas/team-1', { limit: Math.ceil(phones.length / 10) });

  // Every queued request has a caller who holds a request open for it.
  const grantMs = [];
  let isOver = false;
  async function waitFor(id, token) {
    let session;
    do session = await farm.ask('GET', `sessions/${id}?wait=300`, undefined, token);
    while (session.state === 'queued');
    if (session.state !== 'active') throw new Error(session.reason);
    grantMs.push(performance.now() - Math.max(...session.devices.map(({ id }) => freedAt.get(id))));
    holders.push({ ...session, token });
  }
  const ends = sized(300);
  const requests = await queue(farm, requestsFor(phones.slice(reserved.length), sized(10_000) + ends));
  const queued = requests.map(({ id, project }) => ({ id, token: tokens[project] }));
  let failure;
  for (const [number, { id, token }] of queued.entries()) {
    waitFor(id, token).catch((error) => (failure ??= error));
    // The server takes callers in order, so this keeps them from overflowing its socket's backlog.
    if (number % CALLERS_AT_ONCE === 0) await farm.ask('GET', `sessions/${holders[0].id}`, undefined, holders[0].token);
  }
  // The server has met none of these requests, which through the route it would have sorted as they came.
  await farm.ask('GET', 'queue', undefined, tokens[0]);
  await sleep(2000);

  const placeMs = [];
  const askers = times(ASKERS, async (asker) => {
    for (let turn = asker; !isOver; turn += ASKERS) {
      await sleep(1000 + asker);
      const { id, token } = queued[turn % queued.length];
      placeMs.push((await timed('a place', () => farm.ask('GET', `sessions/${id}`, undefined, token))).ms);
    }
  });
  const [start, startedAt] = [await farm.measure(), performance.now()];
  const ending = [];
  for (const choice of sample(fc.nat(), ends)) {
    const [{ id, token }] = holders.splice(choice % holders.length, 1);
    ending.push(farm.ask('DELETE', `sessions/${id}`, undefined, token));
    await sleep(1000 / ENDS_PER_SECOND);
  }
  const busy = ((await farm.measure()).cpuMs - start.cpuMs) / (performance.now() - startedAt);
  isOver = true;
  await Promise.all([...ending, ...askers]);
  if (failure) throw failure;

  const quotas = (await farm.ask('GET', 'quotas')).items;
  return {
    devices: phones.length,
    'still queued': quotas.reduce((total, quota) => total + quota.queued, 0),
    'sessions ended': ends,
    grants: grantMs.length,
    'freed to granted p50, ms': percentile(grantMs, 0.5),
    'freed to granted p95, ms': percentile(grantMs, 0.95),
    'freed to granted, most, ms': percentile(grantMs, 1),
    'asking for a place p95, ms': percentile(placeMs, 0.95),
    'server busy, % of a core': Math.round(busy * 100),
  };
}
