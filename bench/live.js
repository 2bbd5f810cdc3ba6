// The live view in real Chromium: frames that reach the page and how late, a click's result, and a stalled viewer.
// Usage: TAPYARD_TEST_CHROMIUM=/usr/bin/chromium node bench/live.js [SECONDS]
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { io } from 'socket.io-client';
import { startVirtualIphone } from '#virtual-phone';
import { startFarm, until } from './farm.js';
import { percentile, repeat } from './timing.js';

const SECONDS = Number(process.argv[2] ?? 10);
const FPS = 30;
const now = () => performance.timeOrigin + performance.now();

/** A virtual phone's screen is mostly still, so this stream stands in: each frame differs, and ends with its time. */
async function startStream() {
  const noise = sharp(randomBytes(66 * 142 * 3), { raw: { width: 66, height: 142, channels: 3 } });
  const picture = await noise.resize(393, 852).jpeg({ quality: 25 }).toBuffer();
  const viewers = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => {}).on('close', () => viewers.delete(socket));
    socket.once('data', () => viewers.add(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stream = { url: `http://127.0.0.1:${server.address().port}`, sent: 0, bytes: picture.length };
  void (async () => {
    for (const start = now(); server.listening; await sleep(start + (++stream.sent * 1000) / FPS - now())) {
      const frame = Buffer.concat([picture, Buffer.from(Float64Array.of(now()).buffer)]);
      const header = Buffer.from(`--frame\r\nContent-Length: ${frame.length}\r\n\r\n`);
      for (const viewer of viewers) viewer.write(Buffer.concat([header, frame]));
    }
  })();
  return Object.assign(stream, { close: () => server.close() });
}

/** Runs in the page. It notes when each frame was decoded, and when a pointer was last lifted. */
function instrument() {
  const clock = () => performance.timeOrigin + performance.now();
  const decode = globalThis.createImageBitmap;
  globalThis.drawn = [];
  globalThis.addEventListener('pointerup', () => (globalThis.liftedAt = clock()), true);
  globalThis.createImageBitmap = async (blob) => {
    const image = await decode(blob);
    const frame = { at: clock(), bytes: blob.size };
    const tail = blob.slice(-8).arrayBuffer();
    void tail.then((bytes) => globalThis.drawn.push({ ...frame, sentAt: new Float64Array(bytes)[0] }));
    return image;
  };
}

/** Of the processes that `tapyard up` runs, the server among them. */
function farmMegabytes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' }).split('\n');
  const processes = rows.map((row) => row.trim().split(/\s+/));
  const up = processes.find(([, parent, , ...args]) => Number(parent) === process.pid && args.includes('up'));
  const parts = processes.filter(([, parent]) => parent === up[0]);
  return Math.round(parts.reduce((sum, [, , kilobytes]) => sum + Number(kilobytes), 0) / 1024);
}

async function watchFrames(page, stream) {
  await page.evaluate('drawn.length = 0');
  const [sentBefore, start] = [stream.sent, now()];
  await sleep(SECONDS * 1000);
  const [sent, end] = [stream.sent - sentBefore, now()];
  await sleep(500);
  const drawn = (await page.evaluate('drawn')).filter(({ sentAt }) => sentAt >= start && sentAt < end);
  const delays = drawn.map(({ at, sentAt }) => at - sentAt);
  return {
    'of 30 frames': Number(((FPS * drawn.length) / sent).toFixed(1)),
    'ms late, median': percentile(delays, 0.5),
    p95: percentile(delays, 0.95),
  };
}

async function openSession(farm, page, id) {
  await until(async () => (await farm.client.devices()).some((device) => device.id === id && device.state === 'ready'));
  const session = await farm.client.openSession({ device: { id }, wait: 60 });
  await page.goto(`${farm.credentials.url}/sessions/${session.id}`);
  await page.locator('canvas[data-state=shown]').waitFor();
  return session;
}

/** From the mouse button's release to the first decoded frame that differs. */
async function timeClicks(farm, page) {
  const { id } = await openSession(farm, page, 'virtual-iphone');
  await farm.client.callTool(id, 'open_app', { app: 'Settings' });
  const { size, elements } = await farm.client.live.elements(id);
  const { frame } = elements.find(({ role }) => role === 'switch');
  const box = await page.locator('canvas').boundingBox();
  const x = box.x + (box.width * (frame.x + frame.width - 30)) / size.width;
  const y = box.y + (box.height * (frame.y + frame.height / 2)) / size.height;
  const times = await repeat(3 * SECONDS, async (round) => {
    // Clicks fall at every phase of the stream.
    await sleep(700 + ((round * 7) % 33));
    await page.evaluate('globalThis.before = drawn.at(-1).bytes; drawn.splice(0, drawn.length - 1)');
    await page.mouse.click(x, y);
    const result = () => page.evaluate('drawn.find(({ bytes }) => bytes !== before)?.at - liftedAt');
    // Asking sooner would take the page's time while it is measured.
    await sleep(200);
    await until(result);
    return result();
  });
  await farm.client.endSession(id);
  return { 'ms, median': percentile(times, 0.5), p95: percentile(times, 0.95) };
}

const farm = await startFarm('--demo', '--profile', 'instant');
const [stream, phone] = await Promise.all([startStream(), startVirtualIphone({ profile: 'instant' })]);
const browser = await chromium.launch({ executablePath: process.env.TAPYARD_TEST_CHROMIUM });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  await page.addInitScript(instrument);
  await page.goto((await farm.client.identity.signInLink()).url);
  await page.getByRole('button', { name: 'Open the dashboard' }).click();
  await page.waitForURL('**/devices');
  console.table({ 'a click to its result': await timeClicks(farm, page) });

  Object.assign(farm.env, { TAPYARD_URL: farm.credentials.url, TAPYARD_TOKEN: farm.credentials.hostToken });
  const sources = ['--wda', phone.wdaUrl, '--mjpeg', stream.url, '--dedicated', '--no-discover'];
  farm.start('host', '--name', 'streaming', '--data', join(farm.folder, 'host'), ...sources);
  const session = await openSession(farm, page, 'streaming');
  const alone = { ...(await watchFrames(page, stream)), 'farm MB': farmMegabytes() };

  const auth = { token: session.token, session: session.id };
  const stalled = io(`${farm.credentials.url}/live`, { transports: ['websocket'], reconnection: false, auth });
  await once(stalled, 'frame');
  stalled.io.engine.transport.ws.pause();
  const beside = { ...(await watchFrames(page, stream)), 'farm MB': farmMegabytes() };
  stalled.io.engine.transport.ws.terminate();
  console.table({ 'one viewer': alone, 'beside a stalled one': beside });
  const megabytes = Math.round((stream.bytes * FPS * SECONDS) / 2 ** 20);
  console.log(`Lateness is from the stream's write to the decoded picture. The stalled viewer missed ${megabytes} MB.`);
} finally {
  await browser.close();
  await farm.close();
  stream.close();
  await phone.close();
}
