import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../../../test/support/shell.js';
import { ipa, muxClient, NOTES, plugIn } from './iphone-usb.js';
import { LAB, TRAILHEAD } from './wda-client.js';

const folder = mkdtempSync(join(tmpdir(), 'tapyard-ipa-'));
let child;
beforeAll(() => {
  child = fork(new URL('iphone-appium-ios-device.js', import.meta.url), { execArgv: [], stdio: 'ignore' });
});
afterAll(() => {
  child.kill();
  rmSync(folder, { recursive: true });
});

async function client(...options) {
  const plugged = await plugIn(...options);
  const { address, udid } = plugged;
  const events = [];
  let waiting;
  child.removeAllListeners('message').removeAllListeners('exit');
  child.on('exit', () => waiting?.reject(new Error('appium-ios-device crashed')));
  child.on('message', ({ event, value, error }) => {
    if (event) events.push(event);
    else if (error) waiting.reject(new Error(error));
    else waiting.resolve(value);
  });
  const call = (name, ...parameters) =>
    new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      child.send({ address, name, parameters });
    });
  async function install(content) {
    writeFileSync(join(folder, 'a.ipa'), content);
    expect(await call('push', udid, join(folder, 'a.ipa'), 'PublicStaging/a.ipa')).toBe(content.length);
    return call('apps', udid, 'installApplication', 'PublicStaging/a.ipa');
  }
  return { ...plugged, call, install, events };
}

describe('appium-ios-device', () => {
  it('lists two phones and reaches the WDA and the stream of each', async () => {
    const { call, iphones } = await client({ name: 'One' }, { name: 'Two', udid: 'my-udid', stream: false });
    const [one, two] = iphones;
    expect(await call('getConnectedDevices')).toEqual([one.udid, 'my-udid']);
    expect((await call('wda', two.udid, '/wda/device/info')).value.name).toBe('Two');
    expect([one, two].map(({ phone }) => phone.log.requests.length)).toEqual([0, 1]);
    expect(await call('firstBytes', one.udid, 9100)).toContain('WDA MJPEG Server');
    await expect(call('firstBytes', two.udid, 9100)).rejects.toThrow('Connection was refused to port 9100');
  });

  it('reads few facts without a session, and all of them in one', async () => {
    const { call, udid, phone } = await client({ name: 'Zoë’s <phone>' });
    const open = await call('getDeviceInfo', udid);
    expect(open).toMatchObject({ DeviceName: 'Zoë’s <phone>', ProductType: 'VirtualIphone1,1', TapyardVirtual: true });
    expect(open).not.toHaveProperty('SerialNumber');
    expect(await call('value', udid, {})).toMatchObject({ ...open, SerialNumber: expect.any(String) });
    // One question a session: after TLS starts, this client queues every reply twice (enableSessionSSL pipes again).
    expect(await call('value', udid, { Key: 'TimeZone' })).toBe('GMT');
    phone.device.set('battery', { level: 41, charging: false, celsius: 30 });
    const battery = await call('value', udid, { Domain: 'com.apple.mobile.battery' });
    expect(battery).toMatchObject({ BatteryCurrentCapacity: 41, BatteryIsCharging: false });
    expect(await call('value', udid, { Domain: 'com.apple.security.mac.amfi', Key: 'DeveloperModeStatus' })).toBe(true);
    await expect(call('value', udid, { Key: 'constructor' })).rejects.toThrow('MissingValue');
  });

  it('gets no session from a phone that does not know its pair record', async () => {
    const { call, address, iphones } = await client({ name: 'One' }, { name: 'Two', untrusted: true });
    const [one, two] = iphones;
    await expect(call('value', two.udid, {})).rejects.toThrow('Could not find a pair record');
    const { ask } = await muxClient(address);
    const { PairRecordData } = await ask({ MessageType: 'ReadPairRecord', PairRecordID: one.udid });
    await ask({ MessageType: 'SavePairRecord', PairRecordID: two.udid, PairRecordData });
    await expect(call('value', two.udid, {})).rejects.toThrow('InvalidHostID');
  });

  it('installs, lists and removes an app', async () => {
    const { call, install, udid, phone, events } = await client();
    await call('observe', udid, 'com.apple.mobile.application_installed');
    const progress = await install(await ipa(NOTES, { padding: randomBytes(900_000) }));
    expect(progress.at(0)).toEqual({ PercentComplete: 5, Status: 'CreatingStagingDirectory' });
    expect(progress.slice(-2)).toEqual([{ CFBundleIdentifier: 'com.example.notes' }, { Status: 'Complete' }]);
    expect(phone.installed('com.example.notes')).toMatchObject({ name: 'Notes & <more>', version: '2.1' });
    await until(() => events.length > 0);

    const listed = await call('apps', udid, 'listApplications', { applicationType: 'User' });
    const runner = 'com.facebook.WebDriverAgentRunner.xctrunner';
    expect(Object.keys(listed)).toEqual([TRAILHEAD, LAB, runner, 'com.example.notes']);
    const lookup = { bundleIds: ['com.example.notes', 'absent'], returnAttributes: ['CFBundleExecutable'] };
    expect(await call('apps', udid, 'lookupApplications', lookup)).toEqual({
      'com.example.notes': { CFBundleExecutable: 'NotesApp' },
    });
    await call('apps', udid, 'uninstallApplication', 'com.example.notes');
    expect(phone.installed('com.example.notes')).toBeUndefined();
    await expect(call('apps', udid, 'uninstallApplication', 'com.apple.Preferences')).rejects.toThrow('Prohibited');
  });

  it.each([
    ['PackageExtractionFailed', () => Buffer.alloc(200)],
    ['PackageInspectionFailed', () => ipa(undefined)],
    ['MissingBundleIdentifier', () => ipa({ CFBundleName: 'Nameless' })],
    ['DeviceOSVersionTooLow', () => ipa({ ...NOTES, MinimumOSVersion: '18.10' })],
    ['ApplicationVerificationFailed', () => ipa(NOTES, { signed: false })],
  ])('is refused a bad package with %s', async (error, make) => {
    const { install, phone } = await client();
    await expect(install(await make())).rejects.toThrow(error);
    expect(phone.log.ofType('device')).toEqual([]);
  });

  it('installs a runner of any bundle id, which can then start', async () => {
    const { call, install, udid, startRunner } = await client({ runner: 'absent' });
    expect(startRunner).toThrow('not installed');
    await install(await ipa({ CFBundleIdentifier: 'com.example.wda.xctrunner' }));
    startRunner();
    expect((await call('wda', udid, '/status')).value.ready).toBe(true);
    await call('apps', udid, 'uninstallApplication', 'com.example.wda.xctrunner');
    await expect(call('wda', udid, '/status')).rejects.toThrow('refused');
  });

  it('follows the system log', async () => {
    const { call, udid, phone, events } = await client();
    await call('syslog', udid);
    await until(() => phone.events.listenerCount('line') > 0);
    const { pid } = phone.launch(phone.installed(TRAILHEAD));
    phone.device.write({ app: TRAILHEAD, tag: 'Trailhead', level: 'error', text: 'Grüße 🥾 $HOME' });
    await until(() => events.length >= 2);
    expect(events[1]).toMatch(/^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d Virtual-iPhone /);
    expect(events[1]).toContain(` Trailhead[${pid}] <Error>: Grüße 🥾 $HOME`);
  });

  it('copies a report for each crash', async () => {
    const { call, udid, phone } = await client();
    const pids = [1, 2].map(() => {
      const { pid } = phone.launch(phone.installed(TRAILHEAD));
      phone.faults.crash();
      return pid;
    });
    const reports = Object.entries(await call('crashes', udid));
    expect(reports[0][0]).toMatch(/^\/Trailhead-\d{4}-\d\d-\d\d-\d{6}\.ips$/);
    expect(JSON.parse(reports[0][1].split('\n')[0])).toMatchObject({ bundleID: TRAILHEAD, bug_type: '309' });
    expect(reports.map(([, text]) => JSON.parse(text.slice(text.indexOf('\n'))).pid)).toEqual(pids);
  });

  it('gets no service between a reboot and the first passcode', async () => {
    const { call, udid, phone } = await client();
    phone.device.set('passcode', '1234');
    phone.faults.reboot(1);
    await until(() => !phone.faults.unplugged);
    await expect(call('crashes', udid)).rejects.toThrow('PasswordProtected');
    phone.faults.unlock();
    phone.faults.lock();
    expect(await call('crashes', udid)).toEqual({});
  });
});
