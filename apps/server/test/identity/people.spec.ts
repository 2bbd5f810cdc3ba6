import { once } from 'node:events';
import { get } from 'node:http';
import pg from 'pg';
import { io } from 'socket.io-client';
import { LIMITS } from '#contract';
import { freshServices } from '../../../../test/support/services.js';
import { until } from '../../../../test/support/shell.js';
import { networkOf } from '../../src/identity/sign-in/network.js';
import { closeHosts, never, phone, ScriptedHost } from '../support/scripted-host.js';
import { cleanUp, ServerProcess } from '../support/server.js';
import { codeOf, PASSWORD, person, send } from './people.js';

const execArgv = ['--import', new URL('inside.js', import.meta.url).href];
const server = new ServerProcess({ execArgv });
/** A second copy where the services allow one, and else the same. */
let copy = server;

beforeAll(async () => {
  const env = { ...(await freshServices()), TAPYARD_TRUST_PROXY: '1' };
  server.options.env = env;
  await server.start();
  if (env.DATABASE_URL && env.REDIS_URL && env.S3_URL) copy = await new ServerProcess({ env, execArgv }).start();
});
afterEach(closeHosts);
afterAll(async () => {
  await cleanUp();
  expect(server.log + copy.log).toBe('');
});

const me = (token, more?) => send(server, 'GET', 'me', { token, ...more });
const statusOf = async (token) => (await me(token)).status;
const redeem = (link, more?) => send(server, 'POST', 'sign-in/link', { body: { code: codeOf(link), ...more } });
const cookiesOf = ({ headers }) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

function signIn(username, password, from = '192.0.2.1', headers = {}, through = server) {
  const body = { username, password };
  return send(through, 'POST', 'sign-in', { body, headers: { 'x-forwarded-for': from, ...headers } });
}

async function probe(options) {
  const socket = io(`${copy.url}/probe`, {
    transports: ['websocket'],
    forceNew: true,
    reconnection: false,
    ...options,
  });
  const ended = new Promise((resolve) => socket.on('disconnect', resolve));
  const revoked = new Promise((resolve) => socket.on('revoked', resolve));
  await new Promise((resolve, reject) => socket.on('connect', resolve).on('connect_error', reject));
  return { socket, ended, revoked };
}

describe('admins', () => {
  test('the first comes through a link, and the last cannot remove themselves', async () => {
    expect((await send(server, 'GET', 'sign-in')).body).toEqual({ needsFirstAdmin: true });
    const links = [await server.ok('POST', 'admin/first'), await server.ok('POST', 'admin/first')];
    expect((await redeem(links[0], { password: PASSWORD })).status).toBe(400);
    const tries = links.map((link, n) => redeem(link, { username: `first${n}`, password: PASSWORD, client: 'cli' }));
    const [won, lost] = (await Promise.all(tries)).sort((a, b) => a.status - b.status);
    expect([won.status, lost.status]).toEqual([200, 401]);
    expect((await server.request('POST', 'admin/first')).status).toBe(409);

    const { token, user } = won.body;
    const change = (username, body) => send(server, 'PATCH', `users/${username}`, { token, body });
    await server.ok('POST', 'users', { username: 'absent', isAdmin: true });
    expect((await change(user.username, { isAdmin: false })).body.error.code).toBe('last_admin');
    expect((await change(user.username, { isDisabled: true })).body.error.code).toBe('last_admin');
    expect((await change('local-admin', { isDisabled: true })).body.error.code).toBe('fixed_user');
    expect((await send(server, 'POST', 'admin/recover', { token, body: { username: 'x' } })).status).toBe(403);

    const second = await person(server, 'second', { isAdmin: true });
    const answers = await Promise.all([
      change('second', { isAdmin: false }),
      send(copy, 'PATCH', `users/${user.username}`, { token: second.token, body: { isAdmin: false } }),
    ]);
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
  });

  test("a demoted admin's invitations and join tokens go with their rank", async () => {
    const admin = await person(server, 'fallen', { isAdmin: true });
    const { link } = await admin.ok('POST', 'users', { username: 'accomplice', isAdmin: true });
    const { token } = await admin.ok('POST', 'tokens', { name: 'lab', kind: 'join' });
    await server.ok('PATCH', 'users/fallen', { isAdmin: false });
    expect((await redeem(link, { password: PASSWORD })).status).toBe(401);
    expect(await statusOf(token)).toBe(401);
  });
});

describe('signing in', () => {
  test('a link works once, and a reset ends the sign-ins and the password before it', async () => {
    const ann = await person(server, 'Ann@Example.com');
    const replaced = (await server.ok('POST', 'users/ann@example.com/reset')).link;
    const { link } = await server.ok('POST', 'users/ann@example.com/reset');
    expect(link.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/sign-in#link=\w+$/);
    expect((await redeem(replaced, { password: 'a new password' })).status).toBe(401);
    expect((await redeem(link, { password: 'short' })).body.error.message).toContain('at least 12');
    const preview = await send(server, 'POST', 'sign-in/link/preview', { body: { code: codeOf(link) } });
    expect(preview.body).toMatchObject({ purpose: 'password', username: 'ann@example.com' });

    const answers = await Promise.all([1, 2, 3].map(() => redeem(link, { password: 'caf\u00e9 au lait, hot' })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
    expect([await statusOf(ann.token), await statusOf(ann.agentToken)]).toEqual([401, 401]);
    expect((await signIn('ann@example.com', PASSWORD)).status).toBe(401);
    expect((await signIn(' ANN@example.com', 'cafe\u0301 au lait, hot')).status).toBe(200);
  });

  test('a sign-in link ends after 15 minutes, and an invitation after 3 days', async () => {
    const links = [await server.ok('POST', 'me/links'), (await server.ok('POST', 'users', { username: 'late' })).link];
    async function statusesAfter(ageLinksBy) {
      server.child.send({ ageLinksBy });
      await once(server.child, 'message');
      const preview = (link) => send(server, 'POST', 'sign-in/link/preview', { body: { code: codeOf(link) } });
      return (await Promise.all(links.map(preview))).map(({ status }) => status);
    }
    expect(await statusesAfter(10 * 60)).toEqual([200, 200]);
    expect(await statusesAfter(5 * 60)).toEqual([401, 200]);
    expect(await statusesAfter(3 * 24 * 3600 - 15 * 60)).toEqual([401, 401]);
    const refusals = [await redeem(links[0]), await redeem(links[1], { password: PASSWORD })];
    expect(refusals.map(({ body }) => body.error.code)).toEqual(['link_expired', 'link_expired']);
  });

  test('a cookie is closed to scripts and to other sites, and ends with the sign-out', async () => {
    await person(server, 'bob');
    const signedIn = await signIn('bob', PASSWORD);
    expect(signedIn.text).not.toContain('tpy_');
    for (const cookie of signedIn.headers.getSetCookie()) expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
    const cookie = cookiesOf(signedIn);
    const asBrowser = (method, path, headers) => send(server, method, path, { headers: { cookie, ...headers } });

    expect((await asBrowser('GET', 'me', { 'sec-fetch-site': 'same-origin' })).body).toMatchObject({
      user: { username: 'bob' },
      projects: [{ id: 'default', role: 'member', rights: ['view', 'use', 'approve', 'account'] }],
    });
    for (const origin of ['https://other.example', 'http://127.0.0.1:1', 'null']) {
      expect((await asBrowser('POST', 'sign-out', { origin })).status).toBe(403);
      expect((await signIn('bob', PASSWORD, '192.0.2.1', { origin })).status).toBe(403);
    }
    expect((await asBrowser('GET', 'me', { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'image' })).status).toBe(
      403,
    );
    expect(
      (await asBrowser('GET', 'me', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).status,
    ).toBe(401);

    const copysCookie = cookie.replaceAll(new URL(server.url).port + '=', new URL(copy.url).port + '=');
    await expect(probe({ extraHeaders: { cookie: copysCookie, origin: 'https://other.example' } })).rejects.toThrow();
    const live = await probe({ extraHeaders: { cookie: copysCookie, origin: copy.url } });
    expect((await asBrowser('POST', 'sign-out', { origin: server.url })).status).toBe(204);
    expect(await live.revoked).toBe('bob');
    await live.ended;
    expect((await asBrowser('GET', 'me', {})).status).toBe(401);
  });

  test('a rebound name is refused, and every answer carries the security headers', async () => {
    const headers = { host: 'rebound.example', authorization: `Bearer ${server.token}` };
    const [rebound] = await once(get(`${server.url}/api/v1/me`, { headers, agent: false }), 'response');
    rebound.resume();
    expect(rebound.statusCode).toBe(403);
    for (const answer of [rebound.headers, Object.fromEntries((await me(server.token)).headers)]) {
      expect(answer).toMatchObject({
        'cache-control': 'no-store',
        'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
        'cross-origin-resource-policy': 'same-origin',
        'x-content-type-options': 'nosniff',
      });
    }
  });

  test('changing a password takes the old one, and ends the other sign-ins', async () => {
    const cy = await person(server, 'cy');
    const cookie = cookiesOf(await signIn('cy', PASSWORD));
    const change = (current) =>
      send(server, 'POST', 'me/password', { ...cy, body: { current, password: 'another password' } });
    expect((await change('a guess')).status).toBe(403);
    expect((await change(PASSWORD)).status).toBe(204);
    expect([await statusOf(cy.token), (await me(undefined, { headers: { cookie } })).status]).toEqual([200, 401]);
  });

  test("guesses are limited on all copies together, and do not lock the account's owner out", async () => {
    await person(server, 'target', { isAdmin: true });
    const cookie = cookiesOf(await signIn('target', PASSWORD, '192.0.2.50'));
    // Only the last address is the proxy's word. The caller wrote the others.
    const guess = (address, n) => signIn('target', `guess ${n}`, `10.0.0.${n}, ${address}`, {}, n % 2 ? copy : server);
    const allowed = LIMITS.guessesPerUserAndAddress;
    const burst = (address) => Promise.all(Array.from({ length: allowed + 2 }, (_, n) => guess(address, n)));

    const statuses = (await burst('198.51.100.1')).map(({ status }) => status).sort();
    expect(statuses).toEqual([...Array(allowed).fill(401), 429, 429]);
    const refused = await signIn('target', PASSWORD, '198.51.100.1');
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect((await signIn('target', PASSWORD, '192.0.2.51')).status).toBe(200);

    for (let n = 2; n <= LIMITS.guessesPerUser / allowed; n++) await burst(`198.51.100.${n}`);
    expect((await guess('198.51.100.99', 0)).status).toBe(429);
    expect((await signIn('target', PASSWORD, '192.0.2.50')).status).toBe(200);
    expect((await signIn('target', PASSWORD, '198.51.100.1', { cookie })).status).toBe(200);
  });

  test.each([
    ['::ffff:192.0.2.1', '192.0.2.1'],
    ['192.0.2.1:4711', '192.0.2.1'],
    ['2001:DB8::1', '2001:db8:0:0'],
    ['[2001:db8:0:7:1:2:3:4]:443', '2001:db8:0:7'],
    ['fe80::1%eth0', 'fe80:0:0:0'],
  ])('%s is counted as %s', (address, network) => expect(networkOf(address)).toBe(network));
});

describe('tokens', () => {
  test('have no more rights than their maker has, or keeps', async () => {
    const dee = await person(server, 'dee', { role: 'admin' });
    const make = (body, token = dee.token) => send(server, 'POST', 'tokens', { token, body: { name: 't', ...body } });
    expect((await make({ rights: ['operate'] })).status).toBe(403);
    expect((await make({ rights: ['approve'] })).status).toBe(400);
    expect((await make({ kind: 'ci', rights: ['admin'] })).status).toBe(400);
    expect((await make({ kind: 'join' })).status).toBe(403);
    const personal = (await make({ rights: ['use', 'admin'] })).body.token;
    const ci = (await make({ kind: 'ci', rights: ['use', 'unattended'] })).body.token;
    for (const token of [personal, ci, dee.agentToken]) {
      expect((await make({}, token)).status).toBe(403);
      expect((await send(server, 'POST', 'me/links', { token })).status).toBe(403);
    }
    const rights = () =>
      Promise.all([personal, ci, dee.agentToken].map(async (token) => (await me(token)).body.rights));
    expect(await rights()).toEqual([
      ['view', 'use', 'admin'],
      ['view', 'use', 'unattended'],
      ['view', 'use'],
    ]);

    await server.ok('PUT', 'members/dee', { role: 'viewer' });
    expect(await rights()).toEqual([['view'], ['view'], ['view']]);
    await server.ok('DELETE', 'members/dee');
    expect([await statusOf(personal), await statusOf(ci)]).toEqual([401, 401]);
    expect((await me(dee.token)).body).toMatchObject({ rights: ['account'], projects: [] });
  });

  test('serve one project, while a sign-in chooses', async () => {
    await server.ok('POST', 'projects', { id: 'shop' });
    const eve = await person(server, 'eve');
    await server.ok('PUT', 'members/eve?project=shop', { role: 'viewer' });
    expect((await me(eve.token)).body.project).toBe('default');
    expect((await me(eve.token, { project: 'shop' })).body).toMatchObject({
      project: 'shop',
      rights: ['view', 'account'],
    });
    expect((await send(server, 'GET', 'members', { token: server.token, project: 'nowhere' })).status).toBe(403);
    const { token } = await eve.ok('POST', 'tokens', { name: 'laptop' });
    expect((await me(token, { project: 'shop' })).status).toBe(403);
  });

  test('show their owner and last use, and are stored as hashes', async () => {
    const fay = await person(server, 'fay', { role: 'member', name: 'Fay F' });
    const { id, token } = await fay.ok('POST', 'tokens', { name: 'laptop' });
    const listed = async () => (await server.ok('GET', 'tokens')).items.find((item) => item.id === id);
    expect(await listed()).not.toHaveProperty('lastUsedAt');
    await me(token);
    expect(await listed()).toMatchObject({ owner: { name: 'Fay F' }, lastUsedAt: expect.any(String) });
    expect(JSON.stringify(await server.ok('GET', 'audit'))).not.toMatch(/tpy_|link=|horse/);

    const { DATABASE_URL } = server.options.env;
    if (!DATABASE_URL) return;
    const database = new pg.Client(DATABASE_URL);
    await database.connect();
    const { rows } = await database.query('SELECT * FROM "Token", "User"').finally(() => database.end());
    expect(JSON.stringify(rows)).not.toMatch(/tpy_|horse/);
  });

  test('when revoked, end their long polls, calls, MCP streams, sockets and session tokens on every copy', async () => {
    const host = await ScriptedHost.join(server, 'revoked');
    host.onCommand = never;
    const gus = await person(server, 'gus');
    const { id, token } = await gus.ok('POST', 'tokens', { name: 'agent' });
    const session = await server.ok('POST', 'sessions', { device: { id: 'revoked' }, wait: 60 }, { token });
    const poll = send(copy, 'POST', 'sessions', { token, body: { device: { id: 'revoked' }, wait: 200 } });
    const call = send(copy, 'POST', `sessions/${session.id}/tools/look`, { token: session.token, body: {} });
    const params = { name: 'look', arguments: {}, _meta: { progressToken: 1 } };
    const stream = send(copy, 'POST', `/mcp/sessions/${session.id}`, {
      token: session.token,
      headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
      body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    }).then(
      ({ status }) => status,
      () => 'cut',
    );
    const live = await probe({ auth: { token } });
    await until(async () => host.commands.length === 2 && (await gus.ok('GET', 'sessions')).items.length === 2);

    await gus.ok('DELETE', `tokens/${id}`);
    expect((await poll).body.error.message).toContain('revoked');
    expect((await call).status).toBe(401);
    expect([401, 'cut']).toContain(await stream);
    await live.ended;
    await until(() => host.cancels.length === 2);
    expect((await send(copy, 'GET', `sessions/${session.id}`, { token: session.token })).status).toBe(401);
    await gus.ok('DELETE', `sessions/${session.id}`);
  });

  test('end their connections when they expire', async () => {
    const { token } = await server.ok('POST', 'tokens', { name: 'brief', expiresInSeconds: 1 });
    await ScriptedHost.join(server, 'taken');
    const held = await server.lease('taken');
    const poll = await send(copy, 'POST', 'sessions', { token, body: { device: { id: 'taken' }, wait: 200 } });
    expect([poll.status, await statusOf(token)]).toEqual([401, 401]);
    await server.end(held);
  });

  test("a host's link ends with its credential", async () => {
    const host = await ScriptedHost.join(server, 'unwanted');
    await host.connect(copy);
    const { items } = await server.ok('GET', 'tokens');
    await server.ok('DELETE', `tokens/${items.find(({ name }) => name === 'unwanted').id}`);
    await until(() => host.socket.disconnected);
    await until(() =>
      host.connect(copy).then(
        () => false,
        () => true,
      ),
    );
  });
});

test('a change of role ends live connections, and the sessions that the new role may not hold', async () => {
  await ScriptedHost.join(server, 'demoted');
  const hal = await person(server, 'hal');
  const session = await hal.ok('POST', 'sessions', { device: { id: 'demoted' }, wait: 60 });
  const live = await probe({ auth: { token: hal.token } });
  await server.ok('PUT', 'members/hal', { role: 'viewer' });
  await live.ended;
  expect((await send(server, 'GET', `sessions/${session.id}`, { token: session.token })).status).toBe(401);
  await until(async () => (await server.device('demoted')).state === 'ready');
});

test('disabling a user ends all that is theirs, and leaves CI and hosts running', async () => {
  const ida = await person(server, 'ida', { isAdmin: true });
  const make = async (body) => (await ida.ok('POST', 'tokens', { name: 'idas', ...body })).token;
  const [personal, ci, hostToken] = [
    await make({}),
    await make({ kind: 'ci' }),
    await make({ kind: 'join', rights: ['enrol'] }),
  ];
  const own = phone('idas', { enrolment: { mode: 'personal', apps: ['com.example.app'] } });
  const host = await ScriptedHost.join(Object.assign(Object.create(server), { hostToken }), 'desk', [
    own,
    phone('desk'),
  ]);
  host.onOrder = () => {};
  const session = await ida.ok('POST', 'sessions', { device: { id: 'idas' }, wait: 60 });
  const script = { name: 'long', steps: [{ tool: 'look', args: {} }] };
  const run = await ida.ok('POST', 'runs', { scripts: [script], device: { id: 'desk' } });
  const link = await ida.ok('POST', 'me/links');

  await server.ok('PATCH', 'users/ida', { isDisabled: true });
  for (const token of [ida.token, ida.agentToken, personal, session.token]) expect(await statusOf(token)).toBe(401);
  expect([(await signIn('ida', PASSWORD)).status, (await redeem(link)).status]).toEqual([401, 401]);
  expect((await server.finished(run)).attempts).toMatchObject([{ state: 'cancelled' }]);
  await until(async () => (await server.device('idas')).state === 'new');

  const cis = await server.ok('POST', 'sessions', { device: { id: 'desk' }, wait: 60 }, { token: ci });
  expect((await server.call(cis, 'look')).text).toBe('did look');
  await server.ok('POST', 'hosts/join', { name: 'later' }, { token: hostToken });

  await server.ok('PATCH', 'users/ida', { isDisabled: false });
  expect([await statusOf(personal), (await signIn('ida', PASSWORD)).status]).toEqual([401, 200]);
});
