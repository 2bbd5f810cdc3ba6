import { until } from '../../../test/support/shell.js';
import { plugIn } from './iphone-usb.js';
import { connect, LAB, TRAILHEAD } from './wda-client.js';

const RUNNER = 'com.facebook.WebDriverAgentRunner.xctrunner';

describe("WDA's runner", () => {
  it('is down until the control port starts it', async () => {
    const { wdaUrl, controlUrl } = await plugIn({ runner: 'stopped' });
    const start = (headers = {}) => fetch(`${controlUrl}/startRunner`, { method: 'POST', headers });
    expect((await start({ Origin: 'http://localhost' })).status).toBe(403);
    await expect(fetch(`${wdaUrl}/status`)).rejects.toThrow();
    expect((await start()).status).toBe(200);
    expect((await fetch(`${wdaUrl}/status`)).status).toBe(200);
  });

  it('loses its session and settings in a crash, and leaves the app running', async () => {
    const { phone, raw, request, post, startRunner } = await connect({}, { bundleId: LAB });
    await post('/appium/settings', { settings: { mjpegServerFramerate: 30 } });
    phone.faults.crashRunner();
    await expect(raw('GET', '/status')).rejects.toThrow();
    startRunner();
    expect((await request('GET', '/source')).value.error).toBe('invalid session id');
    const { sessionId } = await raw('POST', '/session', { capabilities: {} });
    expect((await raw('GET', `/session/${sessionId}/appium/settings`)).value.mjpegServerFramerate).toBe(10);
    expect(phone.front.app.id).toBe(LAB);
  });

  it('answers /status while wedged, and drops what was waiting when it restarts', async () => {
    const { phone, raw, startRunner } = await connect();
    phone.faults.wedgeRunner();
    const waiting = raw('POST', '/wda/lock').catch(() => 'cut');
    await until(() => phone.log.requests.some(({ path }) => path === '/wda/lock'));
    expect((await raw('GET', '/status')).value.ready).toBe(true);
    startRunner();
    expect(await waiting).toBe('cut');
    await until(() => raw('GET', '/status').catch(() => false));
    expect((await raw('GET', '/wda/locked')).value).toBe(false);
  });

  it('ends when it is told to terminate its own app', async () => {
    const { phone, post, raw, launch } = await connect();
    expect(await post('/wda/apps/state', { bundleId: RUNNER })).toBe(3);
    await launch(RUNNER);
    await expect(post('/wda/apps/terminate', { bundleId: RUNNER })).rejects.toThrow();
    await expect(raw('GET', '/status')).rejects.toThrow();
    expect(phone.front).toBeUndefined();
  });

  it('cannot start after a reboot until the passcode is entered', async () => {
    const { phone, wdaUrl, startRunner } = await plugIn();
    phone.device.set('passcode', '1234');
    phone.faults.reboot(1);
    expect(startRunner).toThrow('not connected');
    await until(() => !phone.faults.unplugged);
    await expect(fetch(`${wdaUrl}/status`)).rejects.toThrow();
    expect(startRunner).toThrow('passcode');
    phone.faults.unlock();
    startRunner();
    expect((await fetch(`${wdaUrl}/status`)).status).toBe(200);
  });

  it('needs trust and Developer Mode', async () => {
    const { startRunner, trust } = await plugIn({ untrusted: true, developerMode: false, runner: 'stopped' });
    expect(startRunner).toThrow('does not trust');
    trust();
    expect(startRunner).toThrow('Developer Mode');
  });
});

describe("WDA's device routes", () => {
  it('reach the pasteboard only while the runner is in front', async () => {
    const { phone, post, raw, request } = await connect();
    phone.device.set('clipboard', 'before');
    const content = Buffer.from('Grüße 🥾').toString('base64');
    await post('/wda/setPasteboard', { content });
    expect([await post('/wda/getPasteboard'), phone.device.conditions.clipboard]).toEqual(['', 'before']);
    await raw('POST', '/wda/apps/launchUnattached', { bundleId: RUNNER });
    await post('/wda/setPasteboard', { content });
    expect([await post('/wda/getPasteboard'), phone.device.conditions.clipboard]).toEqual([content, 'Grüße 🥾']);
    const refused = await request('POST', '/wda/getPasteboard', { contentType: 'html' });
    expect(refused.value).toMatchObject({ error: 'unknown error', message: 'Unsupported content type: html' });
  });

  it('launch unattached only without a session, and only what is installed', async () => {
    const { raw, request } = await connect();
    const path = '/wda/apps/launchUnattached';
    expect((await request('POST', path, { bundleId: LAB })).status).toBe(404);
    expect((await raw('POST', path, { bundleId: 'absent' })).value.message).toContain('failed to launch');
  });

  it('set, read and clear the location', async () => {
    const { phone, get, post, request } = await connect();
    const path = '/wda/simulatedLocation';
    await post(path, { latitude: 0, longitude: -3.5 });
    expect(await get(path)).toEqual({ latitude: 0, longitude: -3.5, altitude: 0 });
    expect((await request('POST', path, { latitude: 1 })).value.error).toBe('invalid argument');
    await request('DELETE', path);
    expect([(await get(path)).latitude, phone.device.conditions.location]).toEqual([null, null]);
  });

  it('reset one permission of the app in front', async () => {
    const { phone, post, launch } = await connect();
    for (const app of [TRAILHEAD, LAB]) phone.device.setPermission(app, 'location', true);
    phone.device.setPermission(TRAILHEAD, 'camera', false);
    await launch(TRAILHEAD);
    await post('/wda/resetAppAuth', { resource: -0x40000002 });
    expect(phone.device.truth().permissions).toEqual({ [TRAILHEAD]: { camera: false }, [LAB]: { location: true } });
    expect(phone.running(TRAILHEAD)).toBeUndefined();
  });

  it('cannot unlock a phone with a passcode', async () => {
    const { phone, raw } = await connect();
    phone.device.set('passcode', '1234');
    phone.faults.lock();
    expect(await raw('POST', '/wda/unlock')).toMatchObject({
      status: 500,
      value: { error: 'unknown error', message: expect.stringContaining('until the screen gets unlocked') },
    });
    expect(phone.locked).toBe(true);
  });
});
