import { io } from 'socket.io-client';
import { until } from '../../../test/support/shell.js';
import { person, send } from './identity/people.js';
import { phone, ScriptedHost } from './support/scripted-host.js';
import { ServerProcess } from './support/server.js';
import { sharedServer } from './support/shared-server.js';

const server = sharedServer();
const withRedis = process.env.TAPYARD_TEST_REDIS_URL ? test : test.skip;
const sockets = [];
afterEach(() => sockets.splice(0).forEach((socket) => socket.disconnect()));

/** `frames` holds the text of each frame that came. A stalled one acknowledges none until it is woken. */
async function connect(url, auth, { isStalled = false } = {}) {
  const socket = io(url, { transports: ['websocket'], forceNew: true, reconnection: false, auth });
  sockets.push(socket);
  const owed = [];
  const wake = () => {
    isStalled = false;
    for (const ack of owed.splice(0)) ack();
  };
  const client = { socket, frames: [], captions: [], wake };
  socket.on('frame', (_device, { jpeg, missing }, ack) => {
    client.frames.push(missing ?? jpeg.toString());
    if (isStalled) owed.push(ack);
    else ack();
  });
  socket.on('caption', (_device, { text }) => client.captions.push(text));
  await new Promise((resolve, reject) => socket.on('connect', resolve).on('connect_error', reject));
  return client;
}

function watch({ id }, { token = server.token, at = server, ...manner } = {}) {
  return connect(`${at.url}/live`, { token, session: id }, manner);
}

/** A host with a second socket, which notes the leases that it is asked to show. */
async function showingHost(name, devices = [phone(name)]) {
  const host = await ScriptedHost.join(server, name, devices);
  const { socket } = await connect(`${server.url}/frames`, { token: host.token });
  const watched = [];
  host.socket.on('watch', ({ leaseId }) => watched.push(leaseId));
  host.socket.on('thumbnail', ({ serial }, ack) => ack({ jpeg: Buffer.from(serial).toString('base64') }));
  const show = (text, leaseId = watched.at(-1)) => socket.emitWithAck('frame', leaseId, { jpeg: Buffer.from(text) });
  return Object.assign(host, { frames: socket, watched, show });
}

test('each viewer gets the bytes that the host sent, and a stalled one only the newest', async () => {
  const host = await showingHost('relaying');
  const stranger = await showingHost('forging');
  const session = await server.lease('relaying');
  await server.call(session, 'look');
  expect(host.watched).toEqual([]);

  const quick = await watch(session);
  const stalled = await watch(session, { token: session.token, isStalled: true });
  const leaseId = await until(() => host.watched[0]);
  await stranger.show('forged', leaseId);
  await host.show('0');
  await until(() => quick.frames.length > 0 && stalled.frames.length > 0);
  const sent = Array.from({ length: 40 }, (_, number) => String(number));
  for (const text of sent.slice(1)) {
    await host.show(text);
    await until(() => quick.frames.includes(text));
  }
  expect(quick.frames).toEqual(sent);
  expect((await server.call(session, 'look')).isError).toBe(false);

  stalled.wake();
  await until(() => stalled.frames.includes('39'));
  expect(stalled.frames).toEqual(['0', '1', '2', '39']);

  // The newest frame is kept only briefly, so a viewer who came too late for it tries again.
  const late = await until(async () => {
    await host.show('39');
    const viewer = await watch(session);
    await server.session(session);
    return viewer.frames.length > 0 && viewer;
  });
  expect(late.frames[0]).toBe('39');
  host.close();
  await until(() => late.frames.includes('away'));
});

test('watching follows a session from the queue to its end, and ends with the right to it', async () => {
  const host = await showingHost('queueing');
  const first = await server.lease('queueing');
  const session = await server.lease('queueing', { wait: 0 });
  const onlooker = await person(server, 'onlooker', { role: 'viewer' });
  const [staying, revoked] = [await watch(session), await watch(session, { token: onlooker.token })];
  await expect(watch(session, { token: first.token })).rejects.toThrow('another session');

  await server.end(first);
  await until(() => host.watched[0]);
  await host.show('granted');
  await until(() => staying.frames.includes('granted') && revoked.frames.includes('granted'));
  await onlooker.ok('POST', 'sign-out');
  await until(() => !revoked.socket.connected);
  await server.end(session);
  await until(() => !staying.socket.connected);
});

test("a personal phone is not shown to others, and no thumbnail shows a session that is not the project's to see", async () => {
  const personal = phone('own', { enrolment: { mode: 'personal', apps: ['com.example.app'] } });
  await showingHost('shelf', [personal, phone('unenrolled', { enrolment: undefined }), phone('open'), phone('scoped')]);
  await server.ok('POST', 'projects', { id: 'other' });
  const colleague = await person(server, 'colleague');
  const outsider = await person(server, 'outsider', { project: 'other', role: 'member' });
  const thumbnail = async (id, { token }) => {
    const { status, text } = await send(server, 'GET', `devices/${id}/thumbnail`, { token });
    return status === 200 ? text : status;
  };
  expect(await thumbnail('open', outsider)).toBe('serial-open');

  const own = await server.lease('own');
  await expect(watch(own, colleague)).rejects.toThrow('no session');
  const open = await server.lease('open');
  await server.lease('scoped', { apps: ['com.example.app'] });
  for (const id of ['own', 'unenrolled', 'scoped']) expect([id, await thumbnail(id, server)]).toEqual([id, 204]);
  expect(await thumbnail('open', colleague)).toBe('serial-open');
  expect(await thumbnail('open', outsider)).toBe(204);
  await server.end(open);
  expect(await thumbnail('open', outsider)).toBe(204);
});

withRedis('frames and captions cross to a viewer on another copy', async () => {
  const other = await new ServerProcess({ env: server.options.env }).start();
  const host = await showingHost('crossing');
  const session = await server.lease('crossing');
  const viewers = [await watch(session), await watch(session, { at: other })];
  // As a host does, it answers each order with its screen.
  host.socket.on('watch', () => void host.show('still'));
  await until(() => viewers.every(({ frames }) => frames.includes('still')));
  // A later frame could take the place of one that waits to be sent.
  host.socket.off('watch');

  host.frames.emit('caption', host.watched[0], { by: 'agent', state: 'done', text: 'Tapped.' });
  await host.show('moved');
  await until(() => viewers.every(({ frames }) => frames.includes('moved')));
  expect(viewers.map(({ captions }) => captions)).toEqual([['Tapped.'], ['Tapped.']]);
  await other.stop();
  expect(other.log).toBe('');
});
