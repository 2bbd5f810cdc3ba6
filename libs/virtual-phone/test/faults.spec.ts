import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { startVirtualIphone } from '#virtual-phone';
import { until } from '../../../test/support/shell.js';
import { connect, LAB } from './wda-client.js';

describe('faults', () => {
  it('a frozen app blocks the queue, while /status answers and deleting the session frees the caller', async () => {
    const wda = await connect();
    await wda.launch(LAB);
    wda.phone.faults.freeze();
    const asked = (path) => until(() => wda.phone.log.requests.some((request) => request.path === path));
    const source = wda.request('GET', '/source');
    await asked('/source');
    const queued = wda.raw('GET', '/wda/locked');
    await asked('/wda/locked');

    expect((await wda.raw('GET', '/status')).status).toBe(200);
    await wda.request('DELETE', '');
    expect((await source).value.error).toBe('invalid session id');
    expect(wda.phone.log.requests.find(({ path }) => path === '/wda/locked').status).toBeUndefined();
    wda.phone.faults.thaw();
    expect((await queued).value).toBe(false);
  });

  it('accessibilityDeadline turns the block into an error, and a relaunch cures the app', async () => {
    const wda = await connect({}, { accessibilityDeadline: 0.05 });
    await wda.launch(LAB);
    wda.phone.faults.freeze();
    await expect(wda.tree()).rejects.toThrow(/^stale element reference.*unresponsive state/);
    expect(await wda.get('/wda/activeAppInfo')).toMatchObject({ bundleId: LAB, name: 'unknown' });
    await wda.post('/wda/apps/terminate', { bundleId: LAB });
    await wda.launch(LAB);
    expect((await wda.tree())[0].name).toBe('Lab');
  });

  it('a crash of the app under test is reported', async () => {
    const wda = await connect({}, { bundleId: LAB });
    wda.phone.faults.crash();
    expect(await wda.post('/wda/apps/state', { bundleId: LAB })).toBe(1);
    await expect(wda.tree()).rejects.toThrow('possibly crashed');
  });

  it('a lost reply follows a touch that landed, once', async () => {
    const wda = await connect();
    await wda.open('lab://presses');
    wda.phone.faults.loseReply();
    await expect(wda.tap('hold')).rejects.toThrow('fetch failed');
    await wda.tap('hold');
    expect(wda.item('last-hit').label).toBe('Last hit: hold (2)');
  });

  it('an unplugged phone cuts connections, and keeps its session', async () => {
    const wda = await connect();
    wda.phone.faults.unplug();
    await expect(wda.raw('GET', '/status')).rejects.toThrow('fetch failed');
    wda.phone.faults.replug();
    await until(() => wda.raw('GET', '/status').catch(() => false));
    expect(await wda.get('/wda/locked')).toBe(false);
  });

  it('a locked phone shows its lock screen and launches nothing', async () => {
    const wda = await connect();
    await wda.launch(LAB);
    wda.phone.faults.lock();
    expect(await wda.get('/source')).toContain('Swipe up to open');
    await expect(wda.launch(LAB)).rejects.toThrow('unlocked');
    await wda.post('/wda/unlock');
    expect(wda.phone.truth().app).toBe(LAB);
  });

  it('the same seed drops the same keys', async () => {
    const wda = await connect();
    const typed = async (seed) => {
      await wda.open('lab://keyboard');
      wda.phone.faults.dropKeys(0.3, seed);
      await wda.type('abcdefghijklmnopqrstuvwxyz');
      return wda.item('note').value;
    };
    const first = await typed(7);
    expect(first.length).toBe(26 - wda.phone.log.ofType('keys')[0].dropped);
    expect(await typed(7)).toBe(first);
    expect(await typed(8)).not.toBe(first);
  });
});

describe('the control port', () => {
  it('serves faults, the truth, the log and a reset', async () => {
    const wda = await connect();
    const control = async (method, path, body?) => (await fetch(wda.controlUrl + path, { method, body })).json();
    await wda.open('lab://shifting');
    await control('POST', '/faults/banner', '{"ms": 600000}');
    expect((await control('GET', '/truth')).items.find(({ label }) => label === 'Reset').reach).toBe('after_banner');
    await wda.tapAt({ x: 30, y: 80 });
    expect((await control('GET', '/log')).touches).toMatchObject([{ view: { role: 'banner' } }]);
    expect((await control('POST', '/faults/dropKeys', '{"rate": 2}')).error).toContain('rate');
    await control('POST', '/reset');
    expect(await control('GET', '/log')).toEqual({ events: [], touches: [], requests: [] });
    expect((await control('POST', '/faults/crash')).error).toBe('No app is in front, so none can crash.');
  });

  it.each([{ origin: 'https://example.com' }, { host: 'example.com' }])('refuses the headers %j', async (headers) => {
    const { controlUrl } = await connect();
    const status = await new Promise((resolve) =>
      get(`${controlUrl}/log`, { headers }, (reply) => resolve(reply.resume().statusCode)),
    );
    expect(status).toBe(403);
  });
});

describe('a capture as the screen', () => {
  it('is refused when it is no page source', async () => {
    await expect(startVirtualIphone({ capture: '<html/>' })).rejects.toThrow('not a WDA XML page source');
  });

  const folder = process.env.TAPYARD_CAPTURES && join(process.env.TAPYARD_CAPTURES, 'ios');
  const withCaptures = folder ? it : it.skip;

  withCaptures('is hit-tested by its own frames', async () => {
    const wda = await connect({ capture: readFileSync(join(folder, 'settings-root.xml'), 'utf8'), stream: false });
    expect(wda.mjpegUrl).toBeUndefined();
    expect(await wda.get('/window/size')).toEqual({ width: 390, height: 844 });
    await wda.tap('General');
    expect(wda.lastTouch()).toMatchObject({ view: { role: 'cell', label: 'General' }, outcome: 'handled' });
  });

  withCaptures('keeps every element and its visibility, and can be drawn', async () => {
    const summary = (xml) =>
      [...xml.matchAll(/<(XCUIElementType\w+)(?:"[^"]*"|[^">])*>/g)].map(([tag, type]) => [
        type,
        tag.includes(' visible="false"'),
      ]);
    for (const name of readdirSync(folder).filter((file) => file.endsWith('.xml'))) {
      const capture = readFileSync(join(folder, name), 'utf8');
      const wda = await connect({ capture });
      await wda.post('/appium/settings', { settings: { snapshotMaxDepth: 200 } });
      expect(summary(await wda.get('/source'))).toEqual(summary(capture));
      expect(await wda.get('/screenshot')).toMatch(/^iVBOR/);
    }
  });
});
