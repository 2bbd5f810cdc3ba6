import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { LIMITS } from '#contract';
import { until } from '../../../test/support/shell.js';
import { closeHosts, ScriptedHost } from './support/scripted-host.js';
import { cleanUp, ServerProcess } from './support/server.js';
import { freshServices } from '../../../test/support/services.js';

let server, host, otherHost;
beforeAll(async () => {
  server = await new ServerProcess({ env: await freshServices() }).start();
  [host, otherHost] = [await ScriptedHost.join(server, 'one'), await ScriptedHost.join(server, 'two')];
});
afterEach(async () => {
  for (const session of (await server.ok('GET', 'sessions')).items) await server.end(session);
});
afterAll(() => (closeHosts(), cleanUp()));

const hashOf = (content) => createHash('sha256').update(content).digest('hex');
const waiting = () => readdirSync(join(server.dataDir, 'incoming'));
const putSigned = (url, body) => server.request('PUT', new URL(url).pathname, { body, token: null });

async function lease(holder = host) {
  const session = await server.lease(holder.devices[0].name);
  await server.call(session, 'look');
  return { session, leaseId: holder.commands.at(-1).leaseId };
}

function fetchAs({ token }, leaseId, name) {
  const headers = { authorization: `Bearer ${token}` };
  return fetch(`${server.url}/api/v1/host/leases/${leaseId}/uploads/${name}/content`, { headers });
}

function begin(name, bytes) {
  const headers = { authorization: `Bearer ${server.token}`, 'content-length': bytes };
  const sending = request(`${server.url}/api/v1/uploads/${name}`, { method: 'PUT', headers }).on('error', () => {});
  sending.write('the beginning');
  return sending;
}

test('a file of several parts replaces the one of its name, and a broken one does not', async () => {
  const build = randomBytes(11 * 2 ** 20);
  await server.ok('PUT', 'uploads/app.apk', 'older');
  expect(await server.ok('PUT', 'uploads/app.apk', build)).toMatchObject({
    bytes: build.length,
    sha256: hashOf(build),
  });
  const broken = begin('app.apk', 1000);
  await until(() => waiting().length === 1);
  broken.destroy();
  await until(() => waiting().length === 0);

  const answer = await fetchAs(host, (await lease()).leaseId, 'app.apk');
  expect(hashOf(Buffer.from(await answer.arrayBuffer()))).toBe(hashOf(build));
  await server.ok('DELETE', 'uploads/app.apk');
  expect((await server.ok('GET', 'uploads')).items).toEqual([]);
  expect(server.log).toBe('');
});

test('what is too large is refused before it is sent, and so are an empty file and a path', async () => {
  const sending = begin('huge', LIMITS.uploadBytes + 1);
  expect((await once(sending, 'response'))[0].statusCode).toBe(413);
  sending.destroy();
  expect((await server.request('PUT', 'uploads/empty')).status).toBe(400);
  expect((await server.request('PUT', 'uploads/..%2Fx', { body: 'x' })).status).toBe(400);
  const { session } = await lease();
  expect((await server.call(session, 'install_app', { upload: '/tmp/app.apk' })).text).toMatch(/takes no path/);
});

test('a host fetches only for a lease that it holds now', async () => {
  await server.ok('PUT', 'uploads/held', 'build');
  const { session, leaseId } = await lease();
  expect(await (await fetchAs(host, leaseId, 'held')).text()).toBe('build');
  expect((await fetchAs(otherHost, leaseId, 'held')).status).toBe(403);
  await server.end(session);
  expect((await fetchAs(host, leaseId, 'held')).status).toBe(403);
});

test('a signed URL takes one name for one session, and the file goes with that session', async () => {
  const [own, other] = [await lease(), await lease(otherHost)];
  const { url, name, expiresAt } = (await server.call(own.session, 'media')).data;
  expect(host.commands.at(-1).tool).toBe('look');
  const expiry = Date.parse(expiresAt) / 1000;
  const altered = [
    [name, 'held'],
    [own.session.id, other.session.id],
    [expiry, expiry + 1],
  ];
  for (const [part, instead] of altered) expect((await putSigned(url.replace(part, instead), 'x')).status).toBe(401);

  expect((await putSigned(url, 'picture')).body).toMatchObject({ name, bytes: 7 });
  expect(await (await fetchAs(host, own.leaseId, name)).text()).toBe('picture');
  expect((await fetchAs(otherHost, other.leaseId, name)).status).toBe(404);
  await server.end(own.session);
  expect((await putSigned(url, 'late')).status).toBe(409);
  await host.register();
  const objects = join(server.dataDir, 'objects/projects/default/uploads');
  if (!server.options.env.S3_URL) await until(() => readdirSync(objects).length === 1);
});

test('a signed URL expires', async () => {
  const clock = join(server.dataDir, 'later.cjs');
  writeFileSync(clock, `const { now } = Date; Date.now = () => now() + ${LIMITS.signedUrlSeconds + 1}000;`);
  const { url } = (await server.call((await lease()).session, 'install_app')).data;
  await server.stop();
  server.execArgv = ['--require', clock];
  await server.start();
  expect((await putSigned(url, 'late')).body.error.message).toMatch(/expired/);
});
