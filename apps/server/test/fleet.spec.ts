import { io } from 'socket.io-client';
import { FarmClient } from '#client';
import { deviceSchema, historyEntrySchema, hostSchema } from '#contract';
import { freshServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/shell.js';
import { closeHosts, phone, ScriptedHost } from './support/scripted-host.js';
import { cleanUp, ServerProcess } from './support/server.js';

const server = new ServerProcess();
let farm;

const stateOf = async (id) => (await server.device(id)).state;
const becomes = (id, state) => until(async () => (await stateOf(id)) === state);
const queue = (id) => server.ok('POST', 'sessions', { device: { id } });

beforeAll(async () => {
  server.options.env = await freshServices();
  await server.start();
  farm = new FarmClient(server);
});
afterEach(closeHosts);
afterAll(cleanUp);

test('a drained device keeps its session, gets no other, and tells its history', async () => {
  await ScriptedHost.join(server, 'drained', [
    phone('drained', { battery: { percent: 50, charging: true, celsius: 30 } }),
  ]);
  const first = await server.lease('drained');
  const { message, device } = await farm.fleet.drain('drained');
  expect(message).toContain(`${first.id} goes on`);
  expect(deviceSchema.parse(device)).toMatchObject({
    state: 'draining',
    holder: { sessionId: first.id },
    battery: { celsius: 30 },
  });
  expect(await server.call(first, 'look')).toMatchObject({ isError: false });

  const second = await queue('drained');
  expect((await farm.fleet.release('drained', 'Needed')).message).toBe(`The session ${first.id} was ended.`);
  expect((await server.session(first)).reason).toBe('An admin released drained: "Needed".');
  await becomes('drained', 'drained');
  await until(async () => /devices resume drained/.test((await server.session(second)).reason));
  await farm.fleet.resume('drained');
  expect((await server.session(second, '?wait=60')).state).toBe('active');

  const history = historyEntrySchema.array().parse(await farm.fleet.history('drained'));
  expect(history.filter(({ type }) => type === 'admin').map(({ text }) => text)).toEqual([
    'Resumed.',
    'Released by force: "Needed".',
    'Drained.',
  ]);
  expect(history.filter(({ type }) => type === 'lease')).toHaveLength(3);
  await server.end(second);
});

test('another project sees when a device comes free but not who has it, and may change nothing', async () => {
  await ScriptedHost.join(server, 'shared');
  const session = await server.lease('shared');
  await server.ok('POST', 'projects', { id: 'other' });
  const { token } = await server.ok('POST', 'tokens?project=other', { name: 'ci', kind: 'ci' });
  const seen = await server.ok('GET', 'devices/shared', undefined, { token });
  expect(seen).toMatchObject({ state: 'leased', deadline: expect.any(String) });
  expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${session.id}|holder|default`));
  for (const [method, path] of [
    ['POST', 'devices/shared/release'],
    ['GET', 'devices/shared/history'],
    ['GET', 'hosts'],
  ]) {
    expect((await server.request(method, path, { token })).status).toBe(403);
  }
  await server.end(session);
});

test('tags are added and removed, outlast a registration, and select a device', async () => {
  const host = await ScriptedHost.join(server, 'tagged');
  await farm.fleet.tag('tagged', { add: ['sim', 'eu', 'sim'] });
  await farm.fleet.tag('tagged', { remove: ['sim'] });
  await host.register([phone('tagged', { osVersion: '18.1' })]);
  expect((await server.device('tagged')).tags).toEqual(['eu']);
  const session = await server.ok('POST', 'sessions', { device: { tags: ['eu'] }, wait: 60 });
  expect(session.devices).toMatchObject([{ id: 'tagged' }]);
  await server.end(session);
  await expect(farm.fleet.tag('tagged', { add: ['a b'] })).rejects.toThrow('spaces');
  await expect(farm.fleet.drain('no\0where')).rejects.toMatchObject({
    code: expect.stringMatching(/not_found|bad_params/),
  });
});

test('a reboot spares new and personal phones and sessions, and nothing is granted until it is answered', async () => {
  const own = phone('own', { enrolment: { mode: 'personal', apps: ['a'] } });
  const host = await ScriptedHost.join(server, 'rack', [
    phone('tended'),
    phone('fresh', { enrolment: undefined }),
    own,
  ]);
  const orders = [];
  host.socket.on('tend', (order, ack) => orders.push({ order, ack }));
  const holder = await server.lease('tended');
  await expect(farm.fleet.restartRunner('fresh', { force: true })).rejects.toThrow('not enrolled');
  await expect(farm.fleet.reboot('own')).rejects.toThrow("someone's own");
  await expect(farm.fleet.reboot('tended')).rejects.toThrow('A session holds');
  expect((await server.session(holder)).state).toBe('active');

  const next = await queue('tended');
  const rebooting = farm.fleet.reboot('tended', { force: true }).catch((error) => error);
  await until(() => orders.length > 0);
  await becomes('tended', 'preparing');
  expect((await server.session(next)).state).toBe('queued');
  expect(orders.map(({ order }) => order)).toEqual([{ serial: 'serial-tended', epoch: 1, action: 'reboot' }]);
  orders[0].ack({ problem: 'It would not.' });
  expect((await rebooting).message).toBe(
    `The session ${holder.id} was ended. Its host could not reboot it. It would not.`,
  );
  expect((await server.session(next, '?wait=60')).state).toBe('active');
  await server.end(next);
});

test('a phone that two hosts see is served by one at a time', async () => {
  const seenAs = (name) => phone(name, { hardwareId: 'ios 0001' });
  const first = await ScriptedHost.join(server, 'left', [seenAs('left')]);
  const session = await server.lease('left');
  const second = await ScriptedHost.join(server, 'right', [seenAs('right')]);
  expect((await second.register()).devices).toMatchObject([{ isLeftAlone: true }]);
  await first.register([]);
  expect(await server.device('right')).toMatchObject({ state: 'offline', reason: expect.stringContaining('as left') });

  await farm.fleet.release('left');
  expect((await server.session(session)).state).toBe('ended');
  await becomes('right', 'ready');
  expect((await first.register([seenAs('left')])).devices).toMatchObject([{ isLeftAlone: true }]);
  expect([await stateOf('left'), await stateOf('right')]).toEqual(['offline', 'ready']);
});

test('a removed host loses its sessions, link and credential, and does not rejoin by itself', async () => {
  const host = await ScriptedHost.join(server, 'gone');
  const session = await server.lease('gone');
  await expect(farm.hosts.remove('gone')).rejects.toThrow('Sessions hold phones');
  expect(await farm.hosts.get('gone')).toMatchObject({ state: 'online', leased: 1 });

  const { message } = await farm.hosts.remove('gone', { force: true });
  expect(message).toBe(`The session ${session.id} was ended. gone is removed, and its credential is revoked.`);
  expect(host.releases).not.toEqual([]);
  await until(() => host.socket.disconnected);
  await expect(host.connect()).rejects.toMatchObject({ data: { code: 'unauthorized' } });
  const body = { name: 'gone', formerId: host.hostId };
  expect((await server.request('POST', 'hosts/join', { body, token: server.hostToken })).status).toBe(403);
  expect(await server.device('gone')).toBeUndefined();

  await ScriptedHost.join(server, 'gone', [phone('gone', { enrolment: undefined })]);
  expect(await stateOf('gone')).toBe('new');
});

test('an incompatible host is told both versions, and the admin sees it', async () => {
  const { token } = await server.ok('POST', 'hosts/join', { name: 'future' }, { token: server.hostToken });
  const auth = { token, protocol: 99, version: '9.0.0' };
  const socket = io(`${server.url}/hosts`, { transports: ['websocket'], forceNew: true, reconnection: false, auth });
  const refusal = await new Promise((resolve) => socket.on('connect_error', resolve));
  socket.close();
  expect(refusal.data.code).toBe('incompatible');
  expect(refusal.message).toMatch(/9\.0\.0 \(host protocol 99\), and the farm \d+\.\d+\.\d+/);
  const listed = hostSchema.array().parse(await farm.hosts.list());
  expect(listed.find(({ name }) => name === 'future')).toMatchObject({
    state: 'incompatible',
    version: '9.0.0',
    reason: refusal.message,
  });
});

test('a thousand devices register at once, each under an id of its own', async () => {
  const devices = Array.from({ length: 1000 }, (_, index) => phone('many', { serial: `many-${index}` }));
  const host = await ScriptedHost.join(server, 'many', devices);
  const welcome = await host.register(
    devices.map((device) => ({ ...device, battery: { percent: 70, charging: false } })),
  );
  expect(new Set(welcome.devices.map(({ id }) => id)).size).toBe(1000);
  expect(await farm.fleet.get(welcome.devices[999].id)).toMatchObject({ state: 'ready', battery: { percent: 70 } });
  await farm.hosts.remove('many');
});

test('quarantine, an ending signing and a lost host are each reported once, and a stopped host never', async () => {
  const hasty = await new ServerProcess({
    env: { ...(await freshServices()), TAPYARD_HOST_TIMEOUT_SECONDS: '5' },
  }).start();
  // Only what is queued for it matters here.
  const { id } = await hasty.ok('POST', 'webhooks', { url: `${hasty.url}/nowhere` });
  const told = async () => (await hasty.ok('GET', `webhooks/${id}/deliveries`)).items.map(({ type }) => type).sort();

  const stopped = await ScriptedHost.join(hasty, 'stopped');
  await stopped.socket.emitWithAck('leave', {});
  stopped.close();
  const host = await ScriptedHost.join(hasty, 'failing');
  const lastFault = { leaseId: 'lease-1', reason: 'It was disconnected during a session.' };
  const devices = [phone('failing', { lastFault, quarantine: { reason: 'It failed.', retryInMs: 60_000 } })];
  const registration = { devices, signingEndsAt: new Date(Date.now() + 86_400_000).toISOString() };
  await host.socket.emitWithAck('register', registration);
  await host.socket.emitWithAck('register', registration);
  expect(await hasty.device('failing')).toMatchObject({ state: 'quarantined', deadline: expect.any(String) });
  host.close();

  const faults = async () =>
    (await hasty.ok('GET', 'devices/failing/history')).items.filter(({ type }) => type === 'fault');
  await until(async () => (await faults()).length >= 2);
  expect((await faults()).map(({ text }) => text)).toEqual([
    'The host failing was not heard from for 5 s.',
    lastFault.reason,
  ]);
  expect(await told()).toEqual(['device.quarantined', 'host.lost', 'signing.expiring']);
  expect((await hasty.device('stopped')).reason).toMatch(/was stopped/);
});
