import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from '../../../test/support/shell.js';
import { closeLater, plugIn } from './iphone-usb.js';
import { LAB, TRAILHEAD } from './wda-client.js';

const system = process.platform === 'win32' ? 'windows' : process.platform;
const chip = process.arch === 'x64' ? 'amd64' : process.arch;
const dist = fileURLToPath(new URL('../../../node_modules/go-ios/dist', import.meta.url));
const binary = join(dist, `go-ios-${system}-${chip}_${system}_${chip}`, system === 'windows' ? 'ios.exe' : 'ios');

const home = mkdtempSync(join(tmpdir(), 'tapyard-go-ios-'));
afterAll(() => rmSync(home, { recursive: true }));

async function client(...options) {
  const plugged = await plugIn(...options);
  const agent = closeLater(createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1'));
  await once(agent, 'listening');
  const env = {
    HOME: home,
    USERPROFILE: home,
    USBMUXD_SOCKET_ADDRESS: plugged.address,
    GO_IOS_AGENT_HOST: '127.0.0.1',
    GO_IOS_AGENT_PORT: String(agent.address().port),
  };
  const start = (words, done?) => execFile(binary, words, { cwd: home, env, timeout: 60_000 }, done);
  const run = (...words) =>
    new Promise((resolve, reject) =>
      start(words, (error, stdout, stderr) => (error ? reject(new Error(stderr)) : resolve(stdout))),
    );
  function follow(...words) {
    const child = start(words);
    const seen = { text: '' };
    child.stdout.on('data', (chunk) => (seen.text += chunk));
    closeLater({ close: () => child.kill() });
    return seen;
  }
  return { ...plugged, run, follow, json: async (...words) => JSON.parse(await run(...words)) };
}

(existsSync(binary) ? describe : describe.skip)('go-ios', () => {
  it('lists phones, and reads the facts and apps of the one that it names', async () => {
    const { json, iphones } = await client({ name: 'One' }, { name: 'Two', developerMode: false });
    const [one, two] = iphones.map(({ udid }) => udid);
    expect(await json('list')).toEqual({ deviceList: [one, two] });
    expect(await json('info', `--udid=${two}`)).toMatchObject({ DeviceName: 'Two', TapyardVirtual: true });
    expect(await json('batterycheck', `--udid=${one}`)).toMatchObject({ BatteryCurrentCapacity: 87 });
    expect(await json('batteryregistry', `--udid=${one}`)).toMatchObject({ Temperature: 2850 });
    expect(await json('devmode', 'get', `--udid=${one}`)).toEqual({ DeveloperModeEnabled: true });
    expect(await json('devmode', 'get', `--udid=${two}`)).toEqual({ DeveloperModeEnabled: false });
    const apps = await json('apps', `--udid=${one}`);
    expect(apps.map((app) => app.CFBundleIdentifier)).toEqual([TRAILHEAD, LAB, expect.stringMatching(/xctrunner$/)]);
  });

  it('pairs once the phone is unlocked and Trust is tapped', async () => {
    const { run, json, phone, controlUrl } = await client({ untrusted: true });
    await expect(run('info')).rejects.toThrow('is the device paired?');
    phone.faults.lock();
    await expect(run('pair')).rejects.toThrow('PasswordProtected');
    phone.faults.unlock();
    await expect(run('pair')).rejects.toThrow('Please accept the PairingDialog');
    expect(phone.truth().items.map(({ label }) => label)).toContain('Trust');
    await fetch(`${controlUrl}/faults/trust`, { method: 'POST' });
    expect(phone.systemAlert).toBeUndefined();
    await run('pair');
    expect(await json('info')).toMatchObject({ TrustedHostAttached: true });
    expect(await json('apps', '--system')).toMatchObject([{ CFBundleIdentifier: 'com.apple.Preferences' }]);
  });

  it('is turned away by a phone that distrusts it', async () => {
    const { run, distrust } = await client();
    await run('info');
    distrust();
    await expect(run('info')).rejects.toThrow('InvalidHostID');
    await expect(run('pair')).rejects.toThrow('UserDeniedPairing');
  });

  it('copies and removes crash reports, and removes an app', async () => {
    const { run, json, phone } = await client();
    phone.launch(phone.installed(LAB));
    phone.faults.crash();
    mkdirSync(join(home, 'crashes'));
    await run('crash', 'cp', '*', 'crashes');
    expect(readdirSync(join(home, 'crashes'))).toEqual([expect.stringMatching(/^Lab-.*\.ips$/)]);
    await run('crash', 'rm', '.', '*');
    expect(await json('crash', 'ls')).toMatchObject({ length: 0 });
    await run('uninstall', LAB);
    expect(phone.installed(LAB)).toBeUndefined();
  });

  it('hears the system log and the cable', async () => {
    const { follow, phone, udid } = await client();
    const log = follow('syslog', '--parse');
    const cable = follow('listen');
    await until(() => phone.events.listenerCount('line') > 0 && cable.text.includes(udid));
    phone.launch(phone.installed(LAB));
    await until(() => log.text.includes('Started'));
    expect(JSON.parse(log.text.trim().split('\n').at(-1))).toMatchObject({ process: 'Lab', level: 'Notice' });
    phone.faults.unplug();
    await until(() => cable.text.includes('Detached'));
  });
});
