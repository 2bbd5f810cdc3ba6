// How smooth the fleet page is with 1,000 devices whose states keep changing.
//
//   TAPYARD_TEST_CHROMIUM=/usr/bin/chromium node bench/fleet-page.js [--devices N] [--seconds N]
//
// It takes the services that TAPYARD_TEST_* name (see .ci/services.sh), and is embedded without them.
// The hosts are scripted and send no pictures, so the figures leave out the decoding of thumbnails.
/* global document, requestAnimationFrame, scrollBy, scrollTo, scrollY, innerHeight */
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { FarmClient } from '#client';
import { closeHosts, phone, ScriptedHost } from '../apps/server/test/support/scripted-host.js';
import { cleanUp, ServerProcess } from '../apps/server/test/support/server.js';
import { freshServices } from '../test/support/services.js';
import { times } from './fleet/farm.js';
import { percentile, repeat, timed } from './timing.js';

const PHONES_PER_HOST = 20;
const CHANGE_EVERY_MS = 100;
const SCROLL_PIXELS_A_FRAME = 40;
const KEY_EVERY_MS = 100;

const { values } = parseArgs({
  options: { devices: { type: 'string', default: '1000' }, seconds: { type: 'string', default: '10' } },
});

function somePhone(number) {
  const facts = number % 2 ? { platform: 'android', model: 'Pixel 8' } : { platform: 'ios', model: 'iPhone15,2' };
  const health = Math.random() < 0.2 ? { healthy: false, reason: 'It is locked. Unlock it.' } : { healthy: true };
  return phone(`phone-${number}`, { ...facts, health, battery: { percent: 20 + (number % 80), charging: true } });
}

/** Runs in the page. Answers the time between one frame and the next. */
async function frameTimes({ ms, pixels }) {
  const gaps = [];
  const start = await new Promise(requestAnimationFrame);
  for (let last = start; last - start < ms; last += gaps.at(-1)) {
    if (scrollY + innerHeight >= document.documentElement.scrollHeight) scrollTo(0, 0);
    scrollBy(0, pixels);
    gaps.push((await new Promise(requestAnimationFrame)) - last);
  }
  return gaps;
}

/** The main thread's own time says the most where the computer is busy, or draws without a GPU. */
async function measure(page, pixels, meanwhile = () => {}) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  let refreshes = 0;
  const count = (response) => (refreshes += Number(response.url().endsWith('/api/v1/devices')));
  page.on('response', count);
  let gaps;
  const watching = page.evaluate(frameTimes, { ms: values.seconds * 1000, pixels }).then((all) => (gaps = all));
  await Promise.all([watching, meanwhile(() => gaps !== undefined)]);
  page.off('response', count);
  const { metrics } = await devTools.send('Performance.getMetrics');
  await devTools.detach();
  return {
    'frame p50, ms': percentile(gaps, 0.5),
    'p95, ms': percentile(gaps, 0.95),
    'longest, ms': percentile(gaps, 1),
    'main thread, ms a second': Math.round(
      (metrics.find(({ name }) => name === 'TaskDuration').value * 1000) / values.seconds,
    ),
    'list refreshes': refreshes,
    'DOM elements': await page.locator('*').count(),
  };
}

async function typeSearches(page, isDone) {
  const search = page.getByRole('searchbox');
  while (!isDone()) {
    await search.pressSequentially('pixel phone-1', { delay: KEY_EVERY_MS });
    await search.clear();
  }
}

const browser = await chromium.launch({ executablePath: process.env.TAPYARD_TEST_CHROMIUM });
let changing;
try {
  const server = await new ServerProcess({ env: await freshServices() }).start();
  const hosts = [];
  for (let first = 0; first < values.devices; first += PHONES_PER_HOST) {
    const report = () => times(Math.min(PHONES_PER_HOST, values.devices - first), (at) => somePhone(first + at));
    hosts.push({ report, host: await ScriptedHost.join(server, `host-${first}`, report()) });
  }
  let turn = 0;
  changing = setInterval(() => {
    const { host, report } = hosts[turn++ % hosts.length];
    host.register(report()).catch(() => {});
  }, CHANGE_EVERY_MS);

  const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1280, height: 860 } });
  await page.goto((await new FarmClient(server).identity.signInLink()).url);
  await page.getByRole('button', { name: 'Open the dashboard' }).click();
  await page.waitForURL('/devices');
  const loads = await repeat(5, () =>
    timed('load', async () => {
      await page.goto('/devices', { waitUntil: 'commit' });
      await page.waitForFunction(() => document.querySelector('[aria-label=Devices] li'));
    }),
  );
  const firstRows = loads.map(({ ms }) => ms);
  console.log(`${values.devices} devices. First rows after ${percentile(firstRows, 0.5)} ms (median, files cached).`);
  console.table({
    watching: await measure(page, 0),
    typing: await measure(page, 0, (isDone) => typeSearches(page, isDone)),
    scrolling: await measure(page, SCROLL_PIXELS_A_FRAME),
  });
} finally {
  clearInterval(changing);
  await browser.close();
  closeHosts();
  await cleanUp();
}
