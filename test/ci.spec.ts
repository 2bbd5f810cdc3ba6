import { readFileSync } from 'node:fs';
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
