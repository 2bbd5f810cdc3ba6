import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { issueCertificate, makeP12, makeProfile, newKeys } from '../../../libs/drivers/test/ios-setup-apple.js';
import { until } from '../../../test/support/shell.js';
import { APP, Bench, REAL_GO_IOS, runnerZip, sha256 } from './setup-bench.js';

let bench, shell;
beforeEach(async () => ({ shell } = bench = await Bench.start()));
afterEach(() => bench.close());

const withGoIos = REAL_GO_IOS ? test : test.skip;

withGoIos('it leads a new phone through every tap, survives being killed, and then skips it all', async () => {
  const iphone = await bench.plug({ untrusted: true, developerMode: false });
  bench.hasAutomation = false;
  const first = shell.start(['setup', ...bench.key, ...bench.runner]);
  await first.printed(/tap Trust/);
  expect(bench.apple.requests).toEqual([]);
  iphone.trust();
  await first.printed(/Privacy & Security > Developer Mode/);
  expect(bench.ran('devmode reveal')).toHaveLength(1);
  iphone.device.developerMode = true;
  await first.printed(/third party[^]*Enable UI Automation/);
  await until(() => bench.ran('runwda').length > 0);
  await first.signalGroup('SIGKILL');

  bench.hasAutomation = true;
  const second = await shell.run(['setup']);
  expect(second).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 iPhone ready[^]* up [^]*devices enrol/) });
  expect(iphone.phone.installed(bench.record.bundleId)).toBeDefined();
  expect(bench.record.udids).toEqual([iphone.udid]);
  expect(readFileSync(bench.record.ipa).includes(`${APP}/embedded.mobileprovision`)).toBe(true);
  expect(readdirSync(join(bench.hostDir, 'ios/signed'))).toHaveLength(1);
  expect(bench.ran('sign')).toHaveLength(1);
  expect(bench.apple.changes).toEqual(['POST bundleIds', 'POST devices', 'POST certificates', 'POST profiles']);

  bench.commands = [];
  expect(await shell.run(['setup'])).toMatchObject({ code: 0 });
  expect(bench.commands.map(([word]) => word)).toEqual(['info', 'devmode', 'apps']);
});

withGoIos("with the user's own profile, one phone's failure leaves the others to finish", async () => {
  const [listed, unlisted, occupied] = await Promise.all(['A', 'B', 'C'].map((name) => bench.plug({ name })));
  occupied.phone.device.install({ id: 'com.example.xctrunner', name: 'Shop' });
  const { key, publicKey } = newKeys();
  const certificate = issueCertificate(publicKey);
  const udids = [listed.udid, occupied.udid];
  bench.write('my.p12', makeP12(key, certificate, 'hunter2'));
  bench.write('my.profile', makeProfile({ appId: 'com.example.xctrunner', certificates: [certificate], udids }));
  bench.write('Restore/BuildManifest.plist', '');

  const own = ['--p12', 'my.p12', '--profile', 'my.profile', '--disk-image', 'Restore', '--host-data', 'lab'];
  const { code, stdout, stderr } = await shell.run(['setup', ...own, ...bench.runner], {
    TAPYARD_P12_PASSWORD: 'hunter2',
  });
  expect(stderr).toContain(`does not list ${unlisted.udid}`);
  expect(stderr).toContain('the runner would replace it');
  expect(stdout).toMatch(/1 iPhone ready[^]* host --data \S+lab\n/);
  expect(code).toBe(1);
  expect(listed.phone.installed('com.example.xctrunner')).toBeDefined();
  expect(occupied.phone.installed('com.example.xctrunner').name).toBe('Shop');
  expect(bench.ran('image auto')).toEqual([]);
  expect(JSON.stringify(bench.commands)).not.toContain('hunter2');
});

withGoIos('--udid leaves other phones alone, and a mount that fails with exit 0 is a failure', async () => {
  const [chosen, other] = await Promise.all(['A', 'B'].map((name) => bench.plug({ name })));
  bench.mountError = 'DeviceLocked';
  const { code, stderr } = await shell.run(['setup', ...bench.key, ...bench.runner, '--udid', chosen.udid]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/DeviceLocked.*--disk-image/) });
  expect(JSON.stringify(bench.commands)).not.toContain(other.udid);
});

test('a second run is kept out while the first waits for a phone', async () => {
  await shell.start(['setup', ...bench.key, ...bench.runner]).printed(/Plug an iPhone in/);
  expect(await shell.run(['setup'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use by a running setup'),
  });
});

test('the runner is downloaded only against a digest, and used only if it matches', async () => {
  const zip = await runnerZip('iPhoneSimulator');
  for (const chip of ['arm64', 'x86_64']) bench.files[`/WebDriverAgentRunner-Build-Sim-${chip}.zip`] = zip;
  const run = (...words) => shell.run(['setup', '--simulator', ...words]);
  const app = join(bench.hostDir, 'ios/simulator-runner', APP);

  expect((await run()).stderr).toMatch(/releases\/tag\/v.*--sha256 DIGEST/);
  expect(bench.downloads).toEqual([]);
  expect(await run('--sha256', sha256('other'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is not used'),
  });
  expect((await run(...bench.runner)).stderr).toContain('for a simulator');
  expect(existsSync(app)).toBe(false);
  expect(await run('--sha256', `sha256:${sha256(zip)}`)).toMatchObject({ code: 0 });
  expect(existsSync(app)).toBe(true);
});
