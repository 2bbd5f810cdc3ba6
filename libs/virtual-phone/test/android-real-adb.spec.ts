import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '../../../test/support/shell.js';
import { INSTRUMENT, SERVER_APK, start, TEST_APK } from './adb-client.js';
import { REAL_ADB, startRealAdb } from './real-adb.js';

(REAL_ADB ? describe : describe.skip)('the virtual Android phone under a real adb', () => {
  let server;
  beforeAll(async () => (server = await startRealAdb()));
  afterAll(() => server.close());

  async function attach(options) {
    const android = await start(options);
    const serial = await server.connect(android);
    return { ...android, serial, adb: (...args) => server.run('-s', serial, ...args) };
  }

  it('is listed, runs commands and moves files', async () => {
    const { adb, serial } = await attach();
    expect((await server.run('devices', '-l')).stdout).toMatch(new RegExp(`${serial} +device .*model:Virtual_Android`));
    expect(await adb('shell', 'echo out; frob')).toMatchObject({ code: 127, stdout: 'out\n' });
    expect(await adb('shell', '-x', 'echo old; false')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^old/),
    });
    expect((await adb('exec-out', 'screencap', '-p')).bytes.toString('latin1', 0, 6)).toBe('\x89PNG\r\n');

    const copy = join(server.home, 'copy.apk');
    await adb('push', TEST_APK, '/sdcard/new/folder/a.apk');
    await adb('pull', '/sdcard/new/folder/a.apk', copy);
    expect((await readFile(copy)).equals(await readFile(TEST_APK))).toBe(true);
    expect((await adb('push', TEST_APK, '/system/a.apk')).code).toBe(1);
  }, 30_000);

  it('installs UiAutomator2 and forwards its port', async () => {
    const { adb, phone } = await attach();
    expect((await adb('install', '-r', SERVER_APK)).stdout).toContain('Success');
    expect((await adb('install', '--no-streaming', TEST_APK)).stdout).toContain('Success');
    expect((await adb('install-multiple', '-r', TEST_APK)).stdout).toContain('Success');
    const instrumenting = adb('shell', INSTRUMENT);
    await until(() => phone.log.ofType('device').some(({ change }) => change === 'runner_started'));
    const port = Number((await adb('forward', 'tcp:0', 'tcp:6790')).stdout);
    const status = await (await fetch(`http://127.0.0.1:${port}/status`)).json();
    expect(status.value).toMatchObject({ ready: true, build: { version: '10.6.2' } });
    await adb('shell', 'am force-stop io.appium.uiautomator2.server');
    expect((await instrumenting).stdout).toContain('Process crashed');
  }, 30_000);

  it('is unauthorized until its owner agrees', async () => {
    const { adb, quirks, serial } = await attach({ state: 'unauthorized' });
    expect((await server.run('devices')).stdout).toContain(`${serial}\tunauthorized`);
    quirks.set({ state: 'device' });
    await adb('wait-for-device');
    expect((await adb('get-state')).stdout).toBe('device\n');
  }, 30_000);
});
