import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';

const SERVICES = fileURLToPath(new URL('../../.ci/services.sh', import.meta.url));
const AT_ONCE = 2;

async function during(ms, begin, end) {
  await begin();
  await sleep(ms);
  await end();
}

function restart(service, ms) {
  return promisify(execFile)('bash', [
    '-c',
    'source "$0"; restart_service "$1" "$2"',
    SERVICES,
    service,
    `${ms / 1000}`,
  ]);
}

async function flushRedis() {
  const redis = new Redis(process.env.TAPYARD_TEST_REDIS_URL).on('error', () => {});
  await redis.flushall().finally(() => redis.disconnect());
}

/** A server refuses to start without its services, so it is started again as a supervisor would. */
async function startAgain(server) {
  for (let tries = 1; ; tries++) {
    try {
      return await server.start();
    } catch (error) {
      if (tries === 30) throw error;
      await sleep(1000);
    }
  }
}

const freezeProcess = ({ child }, ms) =>
  during(
    ms,
    () => child.kill('SIGSTOP'),
    () => child.kill('SIGCONT'),
  );
const cut = (cable, ms) => during(ms, cable.cut, cable.mend);
const freeze = (cable, ms) => during(ms, cable.freeze, cable.mend);

/** Waits for a touch, so that the step is under way. */
async function unplugMidStep({ phone }, ms) {
  const { inputs } = phone.log;
  for (const due = Date.now() + 1500; phone.log.inputs === inputs && Date.now() < due;) await sleep(2);
  await during(
    ms,
    () => phone.faults.unplug(),
    () => phone.faults.replug(),
  );
}

/** Each kind of fault: what it may strike, and how. */
function kindsOf({ servers, hosts, phones }) {
  const [postgres, redis, minio] = ['PostgreSQL', 'Redis', 'MinIO'].map((name) => [{ name }]);
  return {
    'kill a server': [
      servers,
      (server, ms) =>
        during(
          ms / 4,
          () => server.kill(),
          () => startAgain(server),
        ),
    ],
    'kill a host': [
      hosts,
      (host, ms) =>
        during(
          ms,
          () => host.kill(),
          () => host.start(),
        ),
    ],
    'freeze a server': [servers, freezeProcess],
    'freeze a host': [hosts, freezeProcess],
    'restart PostgreSQL': [postgres, (_, ms) => restart('postgres', ms / 2)],
    'restart MinIO': [minio, (_, ms) => restart('minio', ms / 2)],
    'restart Redis': [redis, (_, ms) => restart('redis', ms / 2)],
    'flush Redis': [redis, flushRedis],
    "cut a host's link": [hosts, ({ cable }, ms) => cut(cable, ms)],
    "freeze a host's link": [hosts, ({ cable }, ms) => freeze(cable, ms)],
    "cut a server's link to Redis": [servers, ({ cables }, ms) => cut(cables.redis, ms)],
    "freeze a server's link to Redis": [servers, ({ cables }, ms) => freeze(cables.redis, ms)],
    "freeze a server's link to PostgreSQL": [servers, ({ cables }, ms) => freeze(cables.postgres, ms)],
    'unplug a phone mid-step': [phones, unplugMidStep],
    "lose a phone's reply": [phones, ({ phone }) => phone.faults.loseReply()],
  };
}

/** Every kind comes once before any comes twice. Resolves when the last is mended. */
export async function strike(yard, count, { between, pick, oneIn }, say) {
  const kinds = Object.entries(kindsOf(yard));
  const underWay = new Map();
  let left = [];
  for (let number = 1; number <= count; number++) {
    if (left.length === 0) left = [...kinds];
    const [[name, [victims, inflict]]] = left.splice(between(0, left.length - 1), 1);
    const victim = pick(victims);
    // One in four outlasts the host's time-out.
    const ms = oneIn(4) ? between(6500, 9000) : between(50, 2000);
    await sleep(between(200, 2000));
    await underWay.get(victim);
    while (underWay.size >= AT_ONCE) await Promise.race(underWay.values());
    say(`${number}. ${name}: ${victim.name ?? victim.id}, ${ms} ms`);
    const mended = Promise.resolve(inflict(victim, ms)).then(() => underWay.delete(victim));
    underWay.set(victim, mended);
  }
  await Promise.all(underWay.values());
}
