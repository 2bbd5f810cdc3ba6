import { once } from 'node:events';
import { createServer } from 'node:net';
import { Readable } from 'node:stream';
import { startVirtualIphone, startVirtualUsbmuxd } from '#virtual-phone';
import { BUILDS } from './support/builds.js';
import { DEMO_IDS, EXAMPLE, Farm, SAMPLE_APP, SIGN_UP_TOUCHES } from './support/farm.js';
import { until } from './support/shell.js';

// One farm lives through these in order. Its "real" usbmuxd is a virtual one, and its adb server hangs up.
const NOTES = 'com.example.notes';
const farm = new Farm();
const adbServer = createServer((socket) => socket.destroy());
let usbmuxd, early, late;

beforeAll(async () => {
  await once(adbServer.listen(0, '127.0.0.1'), 'listening');
  usbmuxd = await startVirtualUsbmuxd();
  early = await startVirtualIphone({ name: 'Early' });
  late = await startVirtualIphone({ name: 'Late', untrusted: true });
  usbmuxd.plug(early);
  const env = {
    USBMUXD_SOCKET_ADDRESS: usbmuxd.address,
    ADB_SERVER_SOCKET: `tcp:127.0.0.1:${adbServer.address().port}`,
    // No adb and no Xcode.
    PATH: farm.shell.folder,
  };
  await farm.start({ discover: true, env });
});
afterAll(async () => {
  await farm.close();
  await Promise.all([usbmuxd.close(), early.close(), late.close(), adbServer.close()]);
});

const deviceNamed = async (name) => (await farm.client.devices()).find((device) => device.name === name);
const whenState = (name, state) => until(async () => (await deviceNamed(name))?.state === state);
const touchedIds = ({ phone }) => phone.log.touches.map(({ view }) => view?.id);

test('the demo enrols its own phones, and leaves alone one that is plugged in', async () => {
  await whenState('Early', 'new');
  const enrolled = (await farm.client.devices()).filter(({ enrolment }) => enrolment);
  expect(enrolled.map(({ id }) => id)).toEqual(DEMO_IDS);
  await expect(farm.lease({ id: 'early' })).rejects.toThrow(/an admin must enrol it/);
  expect([early.phone.log.requests, early.phone.log.events]).toEqual([[], []]);
});

test('the printed command enrols it, and it is not ready before it has taken a command', async () => {
  const [, command] = await farm.up.printed(/^ +(.* devices enrol early --dedicated .*)$/m);
  early.phone.device.set('passcode', '123456');
  early.phone.faults.lock();
  expect(await farm.shell.paste(command)).toMatchObject({ code: 0 });
  await until(async () => {
    const { state } = await deviceNamed('Early');
    expect(['preparing', 'unhealthy']).toContain(state);
    return state === 'unhealthy';
  });
  await farm.up.printed(/^Early: It is locked\. Unlock it/m);
  early.phone.faults.unlock();
  await whenState('Early', 'ready');
});

test('a phone that is plugged in later gets the remedy, and then serves beside the first', async () => {
  usbmuxd.plug(late);
  await farm.up.printed(/^Late: .*Trust/m);
  expect(await until(() => deviceNamed('Late'))).toMatchObject({
    state: 'new',
    reason: expect.stringMatching(/Trust/),
  });
  // The same phone, once it has been paired.
  await late.close();
  await whenState('Late', 'offline');
  usbmuxd.plug((late = await startVirtualIphone({ name: 'Late' })));
  await farm.client.enrol('late', { mode: 'personal', apps: [SAMPLE_APP, NOTES] });
  await whenState('Late', 'ready');

  const browse = farm.shell.write('browse.json', {
    app: SAMPLE_APP,
    steps: [{ tool: 'tap', text: 'Browse as a guest' }],
  });
  const replays = [farm.run('replay', EXAMPLE, '--device', 'early'), farm.run('replay', browse, '--device', 'late')];
  expect(await Promise.all(replays)).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(touchedIds(early)).toEqual(SIGN_UP_TOUCHES);
  expect(late.phone.log.touches.map(({ view }) => view.label)).toEqual(['Browse as a guest']);
  expect((await farm.phone.log()).touches).toEqual([]);
});

test('a personal phone is never wiped', async () => {
  const build = await BUILDS.ios(NOTES, 'Notes');
  await farm.client.upload('notes', { bytes: build.length, chunks: Readable.from([build]) });
  const { id } = await farm.lease({ id: 'late' });
  const call = (tool, args) => farm.client.callTool(id, tool, args);
  await call('install_app', { upload: 'notes' });
  await call('open_app', { app: NOTES });
  await call('tap', { id: 'add' });
  expect((await call('clear_app', { app: NOTES })).text).toMatch(/^Error not_allowed: blocked/);
  await farm.client.endSession(id);
  await whenState('Late', 'ready');
  expect(late.phone.truth().device.data[NOTES]).toEqual({ count: '1' });
});

test('unlock leaves a passcode to a person', async () => {
  const { id } = await farm.lease({ id: 'early' });
  early.phone.faults.lock();
  expect((await farm.client.callTool(id, 'unlock', {})).text).toMatch(/^Error locked: .*A person/);
  expect([early.phone.locked, early.phone.log.ofType('passcode')]).toEqual([true, []]);
  early.phone.faults.unlock();
  await farm.client.endSession(id);
});

test('a lease goes on after its phone is replugged, and is undone at its end', async () => {
  const { id } = await farm.lease({ id: 'early' });
  const call = (tool, args = {}) => farm.client.callTool(id, tool, args);
  early.phone.device.set('clipboard', 'earlier');
  await call('clipboard', { text: 'later' });
  await call('location', { latitude: 1, longitude: 2 });
  const [, ref] = /(e\d+) button "Create account"/.exec(
    (await call('open_app', { app: SAMPLE_APP, fresh: true })).text,
  );
  early.phone.log.clear();
  early.phone.faults.unplug();
  await farm.up.printed(/^Early: .*unplugged/m);
  early.phone.faults.replug();
  await until(async () => !(await call('look')).isError);
  await call('tap', { ref });
  expect(touchedIds(early)).toEqual(['create-account']);
  await farm.client.endSession(id);
  await whenState('Early', 'ready');
  expect(early.phone.truth().device).toMatchObject({ location: null, clipboard: 'earlier' });
});
