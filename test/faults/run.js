// The seeded fault run. Start it with .ci/faults, which gives it services of its own.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { cleanUp } from '../../apps/server/test/support/server.js';
import { violationsIn } from './checker.js';
import { dice } from './dice.js';
import { strike } from './faults.js';
import { Users } from './users.js';
import { startYard } from './yard.js';

/** Longer than a quarantine's first pauses. */
const HEALING_MS = 240_000;
const AGENTS = 5;
const JOBS = 2;

const { values } = parseArgs({
  options: {
    faults: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    plant: { type: 'string' },
  },
});
const seed = Number(values.seed);
const say = (line) => console.log(`${new Date().toISOString().slice(11, 23)} ${line}`);
const atMost = (ms, work) => Promise.race([work, sleep(ms, undefined, { ref: false })]);

async function devicesOnceReady(users) {
  for (const due = Date.now() + HEALING_MS; ; await sleep(200)) {
    const { items } = (await users.insist('GET', 'devices')).body;
    const devices = users.yard.phones.map(
      ({ id }) => items.find((device) => device.id === id) ?? { id, state: 'missing' },
    );
    if (devices.every(({ state }) => state === 'ready') || Date.now() > due) return devices;
  }
}

/** The second try is for a reply that the phone was told to lose. */
async function takesTaps(users, id) {
  const session = await users.lease([{ id }]);
  const tap = async () => (await users.tap(session, id)).told === 'done';
  const isTaken = (await tap()) || (await tap());
  await users.insist('DELETE', `sessions/${session.id}`);
  return isTaken;
}

async function readLeases() {
  const client = new pg.Client(process.env.TAPYARD_TEST_DATABASE_URL);
  await client.connect();
  const { rows } = await client.query(`
    SELECT coalesce(s."runId", s.id) AS holder, l."deviceId", l.epoch,
           extract(epoch FROM l."startedAt")::float8 * 1000 AS "startedAt",
           extract(epoch FROM l."releasedAt")::float8 * 1000 AS "releasedAt"
    FROM "Lease" l JOIN "Session" s ON s.id = l."sessionId"`);
  await client.end();
  return rows;
}

function keepEvidence(yard, history) {
  const folder = mkdtempSync(join(tmpdir(), 'tapyard-faults-'));
  writeFileSync(join(folder, 'history.json'), JSON.stringify(history, null, 1));
  for (const { name, log } of [...yard.servers, ...yard.hosts]) writeFileSync(join(folder, `${name}.log`), log);
  return folder;
}

const yard = await startYard(values.plant);
const users = new Users(yard);
await devicesOnceReady(users);
const working = Promise.all([
  ...Array.from({ length: AGENTS }, (_, index) => users.agent(dice(seed + 1000 + index))),
  ...Array.from({ length: JOBS }, (_, index) => users.job(dice(seed + 2000 + index))),
]);
await strike(yard, Number(values.faults), dice(seed), say);
say('Every fault is mended.');
users.isWorking = false;
await atMost(HEALING_MS, working);

const works = new Set();
for (const { id, state } of await devicesOnceReady(users)) {
  if (state === 'ready' && (await atMost(HEALING_MS, takesTaps(users, id)))) works.add(id);
}
const history = {
  ...users.history,
  devices: (await devicesOnceReady(users)).map((device) => ({ ...device, takesTaps: works.has(device.id) })),
  leases: await readLeases(),
  touches: yard.phones.flatMap(({ id, phone }) =>
    phone.log.touches.map(({ point, at }) => ({ ...point, at, deviceId: id })),
  ),
};
const violations = [...violationsIn(history), ...history.surprises];

const inDoubt = history.taps.filter(({ told }) => told === 'unknown').length;
const verdicts = history.runs.flatMap((run) => run.verdicts ?? []);
say(`${values.faults} faults, seed ${seed}: ${history.sessions.length} sessions, ${history.leases.length} leases.`);
say(
  `${history.runs.length} runs, with ${verdicts.filter(({ state }) => state === 'passed').length} of ${verdicts.length} attempts passed.`,
);
say(`${history.touches.length} touches arrived, and ${inDoubt} were left in doubt. ${violations.length} violations.`);
for (const violation of violations.slice(0, 40)) console.log(violation);
if (violations.length > 0) console.log(`The history and the logs are in ${keepEvidence(yard, history)}`);
await Promise.all(yard.hosts.map((host) => host.kill()));
await cleanUp();
process.exit(violations.length > 0 ? 1 : 0);
