import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { inDays, serve } from '../../../libs/drivers/test/ios-setup-apple.js';
import { APP, Bench, REAL_GO_IOS, sha256, zipOf } from './setup-bench.js';

let bench, shell;
beforeEach(async () => ({ shell } = bench = await Bench.start()));
afterEach(() => bench.close());

async function doctor(words = [], env = {}) {
  const { code, stdout } = await shell.run(['doctor', '--json', ...words], env);
  const { ok, findings } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  expect(findings.filter(({ status, remedy }) => status !== 'ok' && !remedy)).toEqual([]);
  const lines = findings.map(({ status, check, text, remedy = '' }) => `${status} ${check}: ${text} ${remedy}`);
  return { ok, text: lines.join('\n') };
}

async function farmWith(items) {
  const farm = await serve((_request, response) => response.end(JSON.stringify({ items })));
  bench.servers.push(farm);
  return { TAPYARD_URL: farm.url, TAPYARD_TOKEN: 'token' };
}

function showOnUsb(name, attributes) {
  for (const [file, value] of Object.entries(attributes))
    bench.write(`sys/bus/usb/devices/${name}/${file}`, `${value}\n`);
}

test('what is absent is a failure only once a phone needs it', async () => {
  const bare = { USBMUXD_SOCKET_ADDRESS: join(shell.folder, 'none'), TAPYARD_GO_IOS: join(shell.folder, 'none') };
  expect(await doctor([], bare)).toEqual({ ok: true, text: expect.stringMatching(/absent usbmuxd[^]*absent adb/) });

  expect(existsSync(bench.hostDir)).toBe(false);

  showOnUsb('1-1', { idVendor: '05ac', idProduct: '12a8' });
  showOnUsb('1-2', { idVendor: '18d1', product: 'Pixel 8', busnum: 1, devnum: 7 });
  showOnUsb('1-2:1.0', { bInterfaceClass: 'ff', bInterfaceSubClass: '42', bInterfaceProtocol: '01' });
  bench.write(`.tapyard/host/ios/simulator-runner/${APP}/Info.plist`, '');
  const TAPYARD_XCRUN = bench.write('xcrun.cjs', 'process.exit(72)');
  const { ok, text } = await doctor([], { ...bare, TAPYARD_XCRUN });
  expect(text).toMatch(
    /failure usbmuxd[^]*failure go-ios[^]*failure Xcode[^]*failure adb[^]*failure udev: Pixel 8.*=="18d1"/,
  );
  expect(ok).toBe(false);
});

test("it names the farm's troubled devices and adb's, each with its remedy", async () => {
  const list = 'AAA unauthorized transport_id:1\nBBB offline transport_id:2\nCCC no permissions transport_id:3\n';
  const reply = `OKAY${list.length.toString(16).padStart(4, '0')}${list}`;
  const adb = createServer((socket) => socket.on('error', () => undefined).once('data', () => socket.write(reply)));
  await once(adb.listen(0, '127.0.0.1'), 'listening');
  bench.servers.push(adb);
  const farm = await farmWith([
    { id: 'one', name: 'One', host: 'lab', state: 'new' },
    { id: 'two', name: 'Two', host: 'lab', state: 'unhealthy', reason: 'Unlock it.' },
    { id: 'three', name: 'Three', host: 'lab', state: 'ready' },
  ]);
  const { text } = await doctor([], { ...farm, ADB_SERVER_SOCKET: `tcp:${adb.address().port}` });
  expect(text).toMatch(/warning Device one.*devices enrol one.*\nfailure Device two.*Unlock it.\n(?!.*three)/);
  expect(text).toMatch(
    /failure Android AAA.*unauthorized.*\nfailure Android BBB.*offline.*\nfailure Android CCC.*udev/,
  );
});

test('--fix downloads platform-tools only against a digest', async () => {
  const zip = await zipOf({ 'platform-tools/adb': ['#!/bin/sh\nexit 1\n', 0o100755] });
  bench.files['/tools.zip'] = zip;
  expect((await doctor(['--fix'])).text).toMatch(/absent adb.*--sha256 DIGEST/);
  expect(bench.downloads).toEqual([]);
  const { text } = await doctor(['--fix', '--sha256', sha256(zip)]);
  expect(text).toContain(`ok adb: ${join(bench.hostDir, 'platform-tools/adb')}`);
});

(REAL_GO_IOS ? test : test.skip)('it only warns of an iPhone whose runner someone else started', async () => {
  await bench.plug({ name: 'Lent', runner: 'running' });
  expect(await doctor()).toEqual({ ok: true, text: expect.stringMatching(/warning iPhone.*Another runner answers/) });
});

(REAL_GO_IOS ? test : test.skip)(
  '--fix renews signing, and reinstalls only on a free phone that was set up',
  async () => {
    const iphone = await bench.plug({ name: 'Lab' });
    bench.apple.days = 20;
    expect(await shell.run(['setup', ...bench.key, ...bench.runner])).toMatchObject({ code: 0 });
    bench.apple.days = 365;
    expect(await doctor()).toEqual({
      ok: true,
      text: expect.stringMatching(/warning Signing: It ends.*--fix.*\nok iPhone/),
    });

    const stranger = await bench.plug({ name: 'Visitor' });
    await bench.plug({ name: 'Wary', untrusted: true });
    iphone.phone.device.uninstall(bench.record.bundleId);
    const busy = await farmWith([{ id: 'lab', name: 'Lab', host: 'lab', state: 'leased' }]);
    const { text } = await doctor(['--fix', '--host-data', bench.hostDir], busy);
    expect(text).toMatch(
      /Lab does not have the runner[^]*Visitor is not in the profile[^]*not trust[^]*Lab is in a session/,
    );
    expect(new Date(bench.record.expiresAt) > inDays(364)).toBe(true);

    expect((await doctor(['--fix'])).text).toMatch(/ok Signing.*\nok iPhone/);
    expect(iphone.phone.installed(bench.record.bundleId)).toBeDefined();
    expect(stranger.phone.installed(bench.record.bundleId)).toBeUndefined();
    expect(bench.apple.devices).toHaveLength(1);
    expect(bench.ran('pair')).toEqual([]);
  },
);
