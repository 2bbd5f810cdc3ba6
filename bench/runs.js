// Runs uneven scripts on several virtual iPhones, and compares the time with the ideal: all their work shared evenly.
// Usage: node bench/runs.js [SCRIPTS=80] [PHONES=8]
import { startVirtualIphone } from '#virtual-phone';
import { startFarm, until } from './farm.js';
import { percentile } from './timing.js';

const [scriptCount = 80, phoneCount = 8] = process.argv.slice(2).map(Number);
const APP = 'dev.tapyard.trailhead';

/** From 0.5 to 6 s of waiting, mostly short, in no order. It waits, so that phones that share a processor do not slow each other. */
function scriptOf(index) {
  const seconds = 0.5 + 5.5 * (((index * 37) % scriptCount) / scriptCount) ** 3;
  const steps = [
    { tool: 'tap', args: { target: { id: 'create-account' } }, expect: { id: 'name' } },
    { tool: 'wait', args: { seconds: Number(seconds.toFixed(1)) } },
  ];
  return { name: `script-${index}`, app: APP, steps };
}

/** How long each phone stood idle between two of its scripts. */
function handOversOf(attempts) {
  const freedAt = new Map();
  return attempts
    .toSorted((first, second) => first.startedAt.localeCompare(second.startedAt))
    .flatMap(({ device, startedAt, durationMs }) => {
      const gap = Date.parse(startedAt) - freedAt.get(device.id);
      freedAt.set(device.id, Date.parse(startedAt) + durationMs);
      return Number.isNaN(gap) ? [] : gap;
    });
}

async function measure(farm, what) {
  await until(async () => (await farm.client.devices()).filter(({ state }) => state === 'ready').length === phoneCount);
  const scripts = Array.from({ length: scriptCount }, (_, index) => scriptOf(index));
  const start = performance.now();
  const { id } = await farm.client.runs.start({ scripts });
  let news = {};
  while (!news.verdict) news = await farm.client.runs.news(id, { cursor: news.cursor, wait: 60 });
  const tookMs = performance.now() - start;
  const { attempts, createdAt } = await farm.client.runs.get(id, { wait: 120 });
  const reportsMs = performance.now() - start - tookMs;
  const other = attempts.find(({ state }) => state !== 'passed');
  if (other) throw new Error(`${other.script.name} is ${other.state}: ${other.reason}`);

  const durations = attempts.map(({ durationMs }) => durationMs);
  const idealMs = Math.max(durations.reduce((sum, ms) => sum + ms) / phoneCount, ...durations);
  const handOvers = handOversOf(attempts);
  const starts = attempts.map(({ startedAt }) => Date.parse(startedAt)).toSorted((first, second) => first - second);
  return {
    what,
    'took s': Number((tookMs / 1000).toFixed(1)),
    'ideal s': Number((idealMs / 1000).toFixed(1)),
    'over %': Number((100 * (tookMs / idealMs - 1)).toFixed(1)),
    'all phones busy after ms': starts[phoneCount - 1] - Date.parse(createdAt),
    'hand-over median ms': percentile(handOvers, 0.5),
    'hand-over p90 ms': percentile(handOvers, 0.9),
    'reports ms': Math.round(reportsMs),
  };
}

const phones = await Promise.all(Array.from({ length: phoneCount }, () => startVirtualIphone()));
const farm = await startFarm();
try {
  const addresses = phones.flatMap(({ wdaUrl, mjpegUrl }) => ['--wda', wdaUrl, '--mjpeg', mjpegUrl]);
  farm.start('host', '--name', 'rack', '--dedicated', '--no-discover', ...addresses);
  console.table([await measure(farm, 'first run, by estimates'), await measure(farm, 'second run, by history')]);
} finally {
  await farm.close();
  await Promise.all(phones.map((phone) => phone.close()));
}
