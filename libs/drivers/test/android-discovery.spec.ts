import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterEach, describe, expect, it } from '@jest/globals';
import { startVirtualAndroid } from '#virtual-phone';
import { until } from '../../../test/support/shell.js';
import { REAL_ADB, startRealAdb } from '../../virtual-phone/test/real-adb.js';
import { discoverAndroid } from '../src/android/index.js';
import { dataDir, leaseOf, tapsOf } from './android-rig.js';

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function started(starting) {
  const thing = await starting;
  cleanUps.push(() => thing.close());
  return thing;
}

/** No adb server is started unless a spec asks for one. */
async function discover(env) {
  const devices = new Map();
  const said = [];
  const discovery = discoverAndroid({
    dataDir,
    env: { TAPYARD_ADB_NO_START: '1', ...env },
    say: (line) => said.push(line),
    attached: (device) => devices.set(device.facts.serial, device),
    detached: (serial) => devices.delete(serial),
  });
  cleanUps.push(async () => {
    await discovery.close();
    await Promise.all([...devices.values()].map((device) => device.close()));
  });
  await discovery.ready;
  return { devices, said, discovery };
}

async function listening(onSocket) {
  const server = createServer(onSocket).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUps.push(() => void server.close());
  return server.address().port;
}

function leased(device) {
  device.enrol({ mode: 'dedicated' });
  const lease = leaseOf(device.driver);
  cleanUps.push(lease.end);
  return lease;
}

describe('discovery', () => {
  it('takes an absent server for no error, and names a bad address', async () => {
    const port = await listening((socket) => socket.destroy());
    expect(await discover({ ANDROID_ADB_SERVER_PORT: String(port) })).toMatchObject({ devices: new Map(), said: [] });
    expect((await discover({ ADB_SERVER_SOCKET: 'nowhere' })).said).toEqual([
      expect.stringContaining('ADB_SERVER_SOCKET'),
    ]);
  });

  it('runs no adb when told not to', async () => {
    const port = await listening((socket) => socket.destroy());
    // Node stands in for an adb that fails.
    const env = { ANDROID_ADB_SERVER_PORT: String(port), TAPYARD_ADB: process.execPath };
    expect((await discover(env)).said).toEqual([]);
    expect((await discover({ ...env, TAPYARD_ADB_NO_START: '0' })).said).toEqual([
      expect.stringContaining('does not start'),
    ]);
  });

  it('gives the remedy for what only a cable can bring about', async () => {
    const list = [
      'AAA no permissions (user not in plugdev group) usb:1-1 transport_id:1',
      'BBB device usb:1-2 transport_id:2',
      'BBB device usb:1-3 transport_id:3',
      'CCC unauthorized usb:1-4 transport_id:4',
      'adb-CCC-x1Y2z3._adb-tls-connect._tcp offline transport_id:5',
      'emulator-5554 offline transport_id:6',
      '127.0.0.1:1 unauthorized transport_id:7',
    ].join('\n');
    const answer = `OKAY${list.length.toString(16).padStart(4, '0')}${list}`;
    const port = await listening((socket) =>
      socket.on('error', () => undefined).once('data', () => socket.write(answer)),
    );
    const { devices, said } = await discover({ ADB_SERVER_SOCKET: `tcp:127.0.0.1:${port}` });
    expect(said).toEqual([expect.stringMatching(/^127\.0\.0\.1:1: .*Always allow/)]);
    const rows = [...devices.values()].map(async (device) => [
      device.facts.serial,
      device.facts.kind,
      (await device.probe('light')).reason,
    ]);
    expect(await Promise.all(rows)).toEqual([
      ['AAA', 'physical', expect.stringContaining('udev')],
      ['BBB', 'physical', expect.stringContaining('same serial')],
      ['CCC', 'physical', expect.stringContaining('Always allow')],
      ['emulator-5554', 'emulator', expect.stringContaining('(offline)')],
    ]);
  });
});

(REAL_ADB ? describe : describe.skip)('through a real adb server', () => {
  const envOf = (adb) => ({ ANDROID_ADB_SERVER_PORT: String(adb.port) });

  it('drives two phones, one on each path, without crossing them, and outlasts a restart of the server', async () => {
    const phones = await Promise.all([34, 25].map((apiLevel) => started(startVirtualAndroid({ apiLevel }))));
    const adb = await started(startRealAdb());
    for (const phone of phones) await adb.connect(phone);
    const { devices } = await discover(envOf(adb));
    expect([...devices.keys()].sort()).toEqual(phones.map(({ serial }) => serial).sort());
    const leases = phones.map(({ serial }) => leased(devices.get(serial)));
    await Promise.all(leases.map(({ call }) => call('open_url', { url: 'lab://unicode?a&b' })));
    const type = (text) =>
      Promise.all(
        leases.map(({ call }, index) => call('type_text', { target: { id: 'field' }, text: `${text} $${index}` })),
      );
    const held = () => phones.map(({ phone }) => phone.focus?.text);
    await type('before');
    expect(held()).toEqual(['before $0', 'before $1']);
    expect((await adb.run('forward', '--list')).stdout.trim()).toBe('');

    await adb.close();
    await started(startRealAdb({ port: adb.port }));
    await type('after');
    expect(held()).toEqual(['after $0', 'after $1']);
  });

  it('lists a phone once when two addresses lead to it, and goes on when one is lost', async () => {
    const virtual = await started(startVirtualAndroid({ apiLevel: 25 }));
    const relay = await listening((near) => {
      const far = connect(virtual.port, virtual.host);
      for (const [from, to] of [
        [near, far],
        [far, near],
      ])
        from.on('error', () => to.destroy()).pipe(to);
    });
    const adb = await started(startRealAdb());
    const first = await adb.connect(virtual);
    await adb.connect({ host: virtual.host, port: relay });
    const { devices } = await discover(envOf(adb));
    expect([...devices.keys()]).toEqual([virtual.serial]);

    const { call } = leased(devices.get(virtual.serial));
    await call('open_url', { url: 'lab://deep' });
    await adb.run('disconnect', first);
    expect(await call('tap', { target: { id: 'target' } })).toContain('Last hit: target');
    expect(tapsOf(virtual.phone)).toEqual(['target']);
  });

  it('gives the remedy for an unauthorized or offline address, and lists its phone only once that says who it is', async () => {
    const adb = await started(startRealAdb());
    const { devices, said } = await discover(envOf(adb));
    const [untrusting, silent] = await Promise.all(
      ['unauthorized', 'offline'].map((state) => started(startVirtualAndroid({ state }))),
    );
    for (const [virtual, state] of [
      [untrusting, 'unauthorized'],
      [silent, 'offline'],
    ]) {
      void adb.connect(virtual);
      await until(() => said.some((line) => line.includes(`:${virtual.port}: `) && line.includes(`(${state})`)));
    }
    expect(devices.size).toBe(0);
    untrusting.quirks.set({ state: 'device' });
    await until(() => devices.has(untrusting.serial));
    expect(await devices.get(untrusting.serial).probe('light')).toEqual({ healthy: true });
    expect(devices.size).toBe(1);
  });

  it('starts a local server that is not running', async () => {
    const adb = await started(startRealAdb());
    await adb.run('kill-server');
    cleanUps.push(() => adb.run('kill-server'));
    const { said } = await discover({ ...adb.env, TAPYARD_ADB: REAL_ADB, TAPYARD_ADB_NO_START: '0' });
    expect(said).toEqual([]);
    // A client that has to start the server itself says so.
    expect(await adb.run('devices')).toMatchObject({ code: 0, stderr: '' });
  });
});
