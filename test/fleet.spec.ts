import { Farm } from './support/farm.js';
import { until } from './support/shell.js';

const [IPHONE, ANDROID] = ['virtual-iphone', 'virtual-android'];
const farm = new Farm();

const becomes = (id, state) =>
  until(async () => {
    const device = await farm.client.fleet.get(id);
    return device.state === state && device;
  });
const said = async (...args) => {
  const { stdout, stderr } = await farm.run(...args);
  return stdout + stderr;
};
const runnerStarts = async (phone) => (await phone.changes()).filter((change) => change === 'runner_started').length;

beforeAll(() => farm.start({ env: { TAPYARD_QUARANTINE_SECONDS: '5' } }));
afterAll(() => farm.close());

/** A phone that got hot under maintenance is checked before use, and rests until it is cool. */
async function maintainAndOverheat(platform, id) {
  const phone = farm.phones[platform];
  const { fleet } = farm.client;
  expect((await becomes(id, 'ready')).battery).toEqual({ percent: 87, charging: true, celsius: 28.5 });
  await fleet.maintain(id, 'New cable');
  // Its host has heard of the maintenance by the time that it answers this.
  await fleet.identify(id);
  const launches = (await phone.log()).events.filter(
    ({ type, app }) => type === 'launch' && /settings|Preferences/.test(app),
  );
  expect(launches).not.toEqual([]);
  await phone.ask('POST', '/faults/battery', { celsius: 46.5 });

  expect((await fleet.resume(id)).device.state).toMatch(/preparing|resting/);
  expect(await becomes(id, 'resting')).toMatchObject({
    battery: { celsius: 46.5 },
    reason: expect.stringContaining('too hot'),
  });
  await phone.ask('POST', '/faults/battery', { celsius: 30 });
  await becomes(id, 'ready');
}

test.concurrent('an Android phone rests, has its runner restarted, is rebooted, and comes back by itself', async () => {
  await maintainAndOverheat('android', ANDROID);
  const phone = farm.phones.android;
  const before = await runnerStarts(phone);
  expect(await said('devices', 'restart-runner', ANDROID)).toContain('was restarted');
  expect(await runnerStarts(phone)).toBe(before + 1);

  const session = await farm.lease({ id: ANDROID });
  await farm.client.callTool(session.id, 'look', {});
  expect(await said('devices', 'reboot', ANDROID, '--force')).toContain(`The session ${session.id} was ended.`);
  expect((await phone.log()).events.filter(({ name }) => name === 'reboot')).toHaveLength(1);
  const next = await farm.lease({ id: ANDROID });
  expect(await farm.client.callTool(next.id, 'look', {})).toMatchObject({ isError: false });
});

test.concurrent(
  'an iPhone rests, is spared a reboot without a runner, and is quarantined after three faults',
  async () => {
    await maintainAndOverheat('ios', IPHONE);
    await expect(farm.client.fleet.reboot(IPHONE)).rejects.toThrow('could not be started again');
    expect((await farm.phone.log()).events.filter(({ name }) => name === 'reboot')).toEqual([]);
    await becomes(IPHONE, 'ready');

    const { client, phone } = farm;
    for (let round = 0; round < 3; round++) {
      const session = await farm.lease({ id: IPHONE });
      await client.callTool(session.id, 'look', {});
      await phone.ask('POST', '/faults/unplug', {});
      await becomes(IPHONE, 'offline');
      await phone.ask('POST', '/faults/replug', {});
      await becomes(IPHONE, 'leased');
      await client.endSession(session.id);
    }
    const history = () => client.fleet.history(IPHONE, 200);
    await until(async () => (await history()).some(({ text }) => text.startsWith('quarantined: It failed 3 sessions')));
    await becomes(IPHONE, 'ready');
    expect((await history()).filter(({ type }) => type === 'fault')).toHaveLength(3);
  },
);

test.concurrent(
  'the printed command joins a host, which leaves cleanly on SIGTERM and for good when it is removed',
  async () => {
    const { hosts } = farm.client;
    const [command] = /TAPYARD_URL=.*/.exec(await said('hosts', 'add', "Ada's desk", '--dedicated'));
    const paste = () => farm.shell.spawn('/bin/sh', ['-c', `exec env ${command} --no-discover`]);
    const first = paste();
    await first.printed(/has joined/);
    expect(await said('hosts')).toMatch(/^Ada's desk +\d+\.\d+\.\d+ +online/m);
    expect((await first.signalGroup('SIGTERM')).code).toBe(0);
    await until(async () => /was stopped/.test((await hosts.get("Ada's desk")).reason));

    const second = paste();
    await second.printed(/has joined/);
    await hosts.remove("Ada's desk");
    expect((await second.ended).stderr).toContain('An admin removed it');
    expect((await hosts.list()).map(({ name }) => name)).toEqual(['local']);
  },
);
