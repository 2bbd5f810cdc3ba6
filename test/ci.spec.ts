import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { BUILDS, sha256Of } from './support/builds.js';
import { EXAMPLE, Farm, SAMPLE_APP, SIGN_UP_TOUCHES } from './support/farm.js';

const farm = new Farm();
beforeAll(() => farm.start());
afterAll(() => farm.close());

test('a dry run shows the plan and touches no phone, and tags that leave nothing exit 2', async () => {
  const { code, stdout } = await farm.run('replay', EXAMPLE, '--each-device', '--language', 'en,de', '--dry-run');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/virtual-android · de.*virtual-iphone · en.*4 attempts/s)]);
  expect(await farm.run('replay', EXAMPLE, '--include-tags', 'absent')).toMatchObject({ code: 2 });
  expect([await farm.client.runs.list(), await farm.phone.touchedIds()]).toEqual([[], []]);
});

test('a matrix runs on both platforms, and its key and its id both lead back to it', async () => {
  const tap = farm.shell.write('tap.json', { app: SAMPLE_APP, steps: [{ tool: 'tap', id: 'create-account' }] });
  const command = ['replay', tap, '--platform', 'ios', '--platform', 'android', '--key', 'job-1', '--json'];
  const run = JSON.parse((await farm.run(...command)).stdout);
  expect(run).toMatchObject({ verdict: 'passed', counts: { passed: 2 } });
  const [again, followed] = await Promise.all([farm.run(...command), farm.run('runs', 'follow', run.id)]);
  expect([JSON.parse(again.stdout).id, followed.code, followed.stdout]).toEqual([
    run.id,
    0,
    expect.stringContaining('2 passed'),
  ]);
  for (const phone of Object.values(farm.phones)) expect(await phone.touchedIds()).toEqual(['create-account']);
});

describe('a build', () => {
  const APP = 'com.example.notes';
  const inShell = (...path) => join(farm.shell.folder, ...path);
  const save = async (name, content) => (writeFileSync(inShell(name), await content), name);
  const changesTo = async (phone) => (await phone.changes()).filter((change) => change.endsWith(`install ${APP}`));
  const add = { steps: [{ tool: 'tap', id: 'add' }] };

  test('is installed once a lease, gives its app to scripts, and is named in each report', async () => {
    await farm.reset();
    mkdirSync(inShell('splits'));
    await save('splits/one', BUILDS.android(APP, 'Notes', { versionName: '2.0' }));
    await save('splits/two', BUILDS.android(APP, 'Notes', { split: 'config.arm64_v8a', abis: ['arm64-v8a'] }));
    await save('splits/output-metadata.json', '{}');
    const ipa = await BUILDS.ios(APP, 'Notes');
    const scripts = ['one.json', 'two.json'].map((name) => farm.shell.write(name, add));
    const flow = `appId: ${APP}\n---\n- launchApp: { clearState: true }\n- assertVisible: 'Count: 0'\n`;
    const builds = ['--build', 'splits', '--build', await save('ios.apk', ipa)];
    const files = [...scripts, farm.shell.write('clear.yaml', flow)];

    const { code, stdout, stderr } = await farm.run('replay', ...files, ...builds, '--in-order', '--report', 'out');
    expect([code, stdout, stderr.match(/Sending/g)]).toEqual([
      0,
      expect.stringContaining('6 passed'),
      ['Sending', 'Sending'],
    ]);
    await farm.release();
    const once = [`install ${APP}`, `uninstall ${APP}`];
    expect(await changesTo(farm.phones.android)).toEqual(once);
    // An iPhone clears an app by installing it anew.
    expect(await changesTo(farm.phones.ios)).toEqual([...once, ...once]);
    for (const phone of Object.values(farm.phones)) expect(await phone.touchedIds()).toEqual(['add', 'add']);
    for (const report of ['report.html', 'report.json', 'junit.xml', 'summary.md']) {
      expect(readFileSync(inShell('out', report), 'utf8')).toContain(sha256Of(ipa).slice(0, 12));
    }

    const again = await farm.run('replay', 'one.json', '--build', 'splits/two', '--build', 'splits/one', '--dry-run');
    expect([again.stderr, again.stdout]).toEqual(['', expect.stringContaining(`Build ${APP} 2.0 (1000), split APKs`)]);
  });

  test("replaces the farm's own copy of a newer version", async () => {
    const newer = await BUILDS.android(APP, 'Notes');
    await farm.client.upload('newer', { bytes: newer.length, chunks: Readable.from([newer]) });
    const { id } = await farm.lease({ platform: 'android' });
    expect(await farm.client.callTool(id, 'install_app', { upload: 'newer' })).toMatchObject({ isError: false });
    await farm.release();
    const older = await save('older', BUILDS.android(APP, 'Notes', { versionCode: 7 }));
    expect(await farm.run('replay', 'one.json', '--build', older)).toMatchObject({ code: 0 });
  });

  test.each([
    [{ minSdkVersion: 99 }, /virtual-android: It has API level \d+, and the build needs 99/],
    [{ abis: ['x86'] }, /virtual-android: It runs arm64-v8a, and the build's native code is for x86/],
  ])('with %j is refused in a dry run', async (options, why) => {
    const apk = await save('unfit', BUILDS.android(APP, 'Notes', options));
    const outcome = await farm.run('replay', 'one.json', '--build', apk, '--dry-run');
    expect(outcome).toMatchObject({ code: 2, stderr: expect.stringMatching(why) });
  });

  test('that the phone refuses exits 2, is tried once, and is no fault of the phone', async () => {
    const unsigned = await save('unsigned', BUILDS.ios('com.example.unsigned', 'Unsigned', { isSigned: false }));
    const { code, stdout } = await farm.run('replay', 'one.json', 'two.json', '--build', unsigned, '--json');
    const refused = { state: 'infra', retried: false, reason: expect.stringContaining('No code signature found') };
    expect([code, JSON.parse(stdout).attempts]).toMatchObject([2, [refused, refused]]);
    await farm.release();
    expect(await farm.client.fleet.history('virtual-iphone')).not.toContainEqual(
      expect.objectContaining({ type: 'fault' }),
    );
  });
});

test('a phone that is unplugged in the middle of a script leaves it to another, and the run passes', async () => {
  await farm.reset();
  // The iPhone opens another app, and so stays in the first step for as long as it takes to pull its cable.
  const app = { ios: 'com.apple.Preferences', android: SAMPLE_APP };
  const gate = { tool: 'wait', seconds: 0.1, expect: { id: 'create-account', timeout: 100 } };
  const file = farm.shell.write('unplugged.json', {
    app,
    steps: [gate, ...JSON.parse(readFileSync(EXAMPLE, 'utf8')).steps],
  });
  const holder = await farm.lease({ platform: 'android' });
  const replay = farm.command('replay', file);
  await replay.printed(/on Virtual iPhone\n +✓ 0\./);
  await farm.phones.ios.ask('POST', '/faults/unplug', {});
  await farm.client.endSession(holder.id);

  const { code, stdout } = await replay.ended;
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/could not run.*tried again.*Android, attempt 2.*\n1 passed in/s),
  ]);
  expect(await farm.phones.android.touchedIds()).toEqual(SIGN_UP_TOUCHES);
});
