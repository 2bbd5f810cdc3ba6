import { queueSchema, quotaSchema, sessionPageSchema, usageSchema } from '#contract';
import { Shell, until } from '../../../test/support/shell.js';
import { phone, ScriptedHost } from './support/scripted-host.js';
import { sharedServer } from './support/shared-server.js';

const server = sharedServer();
const shell = new Shell();
afterAll(() => shell.close());

/** A new token of a project, and its requests. Only a personal one, which is the local admin's, may have `admin`. */
async function callerIn(project, name, rights = ['view', 'use']) {
  const headers = { authorization: `Bearer ${server.token}`, 'tapyard-project': project };
  const body = JSON.stringify({ name, kind: rights.includes('admin') ? 'personal' : 'ci', rights });
  const { token } = await (await fetch(`${server.url}/api/v1/tokens`, { method: 'POST', headers, body })).json();
  expect(token).toBeDefined();
  const ok = (method, path, body) => server.ok(method, path, body, { token });
  return {
    token,
    ok,
    request: (method, path, body) => server.request(method, path, { body, token }),
    ask: (device, more) => ok('POST', 'sessions', { device, ...more }),
    lease: (device) => ok('POST', 'sessions', { device, wait: 60 }),
    granted: ({ id }) => ok('GET', `sessions/${id}?wait=60`),
    end: ({ id }) => ok('DELETE', `sessions/${id}`),
  };
}

async function newProject(id) {
  await server.ok('POST', 'projects', { id });
  return callerIn(id, 'member');
}

async function tapyard(token, ...args) {
  const { code, stdout, stderr } = await shell.run(args, { TAPYARD_URL: server.url, TAPYARD_TOKEN: token });
  expect(code === 0 || stderr).toBe(true);
  return stdout;
}

test('a phone is chosen by OS range, model and tags, over REST, MCP and the command line', async () => {
  const facts = [
    ['old', '16.7', 'iPhone15,2'],
    ['plain', '17.5', 'iPhone15,2'],
    ['other', '17.5', 'iPad13,1'],
    ['right', '17.5', 'iPhone15,3'],
  ];
  await ScriptedHost.join(
    server,
    'rack',
    facts.map(([name, osVersion, model]) => phone(name, { osVersion, model })),
  );
  for (const id of ['old', 'other', 'right']) await server.ok('POST', `devices/${id}/tags`, { add: ['sim'] });
  const selector = { os: '17+', model: 'iphone15*', tags: ['sim'] };
  const caller = await newProject('choosy');

  const session = await caller.lease(selector);
  expect(session).toMatchObject({ devices: [{ id: 'right' }], selectors: [selector], owner: { name: 'ci:member' } });
  await caller.end(session);

  const startSession = async (args) => {
    const headers = {
      authorization: `Bearer ${caller.token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'start_session', arguments: args } };
    return (await fetch(`${server.url}/mcp`, { method: 'POST', headers, body: JSON.stringify(call) })).text();
  };
  expect(await startSession(selector)).toMatch(/is active on right/);

  const options = ['--os', '16-17', '--model', 'iPad*', '--tag', 'sim', '--kind', 'physical', '--priority', '-1'];
  await tapyard(caller.token, 'call', 'tools', ...options);
  expect(await tapyard(caller.token, 'sessions')).toMatch(/ci:member +other +active +-1 +\d+ min/);

  const refused = await caller.request('POST', 'sessions', { device: { ...selector, os: '18' } });
  expect(refused.body.error.message).toMatch(/The nearest: right \(.*?: OS 17\.5\), old /);
  const malformed = await caller.request('POST', 'sessions', { device: { os: 'new' } });
  expect(malformed.body.error.message).toMatch(/such as 17/);
});

test('a priority comes first, then projects take turns, and a waiting request can be cancelled', async () => {
  await ScriptedHost.join(server, 'scarce');
  const [busy, quiet] = [await newProject('busy'), await newProject('quiet')];
  const wanted = { id: 'scarce' };
  const refused = await busy.request('POST', 'sessions', { device: wanted, priority: 1 });
  expect([refused.status, refused.body.error.message]).toEqual([
    403,
    expect.stringMatching(/at most 0.*quotas set busy/),
  ]);
  expect((await busy.request('PATCH', 'quotas/busy', { maxPriority: 1 })).status).toBe(403);
  await server.ok('PATCH', 'quotas/busy', { maxPriority: 1 });

  let holder = [busy, await busy.lease(wanted)];
  const [cancelled, early, late] = [await busy.ask(wanted), await busy.ask(wanted), await quiet.ask(wanted)];
  const urgent = await busy.ask(wanted, { priority: 1 });
  expect([late.position, urgent.position]).toEqual([1, 1]);
  expect(Date.parse(late.expiresAt)).toBeGreaterThan(Date.parse(late.createdAt));
  expect((await busy.end(cancelled)).reason).toBe('It was cancelled by its owner.');
  expect(queueSchema.parse(await busy.ok('GET', 'queue'))).toMatchObject({
    total: 2,
    items: [
      { id: urgent.id, position: 1, reason: expect.stringMatching(/in use: scarce/) },
      { id: early.id, position: 3 },
    ],
  });

  for (const [caller, next] of [
    [busy, urgent],
    [quiet, late],
    [busy, early],
  ]) {
    await holder[0].end(holder[1]);
    expect((await caller.granted(next)).state).toBe('active');
    holder = [caller, next];
  }
});

test('a project holds no more than its limit, and alone gets the phones reserved for it', async () => {
  const pixels = ['common', 'spare', 'kept'].map((name) => phone(name, { platform: 'android' }));
  await ScriptedHost.join(server, 'pixels', pixels);
  const [small, others] = [await newProject('small'), await newProject('others')];
  const android = { platform: 'android' };
  expect(await tapyard(server.token, 'quotas', 'set', 'small', '--limit', '1', '--reserve', 'kept')).toMatch(
    /small +0 +0 +1 +0 +kept/,
  );
  const reserving = async (reserved) => (await server.request('PATCH', 'quotas/others', { body: { reserved } })).status;
  expect([await reserving(['kept']), await reserving(['unknown'])]).toEqual([409, 404]);

  const refusal = async (caller, devices) => (await caller.request('POST', 'sessions', { devices })).body.error.message;
  expect(await refusal(small, [android, android])).toMatch(/limit of phones at once is 1, and this asks for 2/);
  expect(await refusal(others, [{ id: 'kept' }])).toMatch(/kept \(.*reserved for another project/);
  expect(await refusal(others, [android, android, android])).toMatch(/^Too few/);

  expect((await small.lease(android)).devices).toMatchObject([{ id: 'kept' }]);
  const second = await small.ask(android);
  expect(second.reason).toMatch(/holds 1 of the 1 phones/);
  expect((await small.ok('GET', 'quotas')).items.map((quota) => quotaSchema.parse(quota))).toEqual([
    { projectId: 'small', limit: 1, reserved: ['kept'], maxPriority: 0, held: 1, queued: 1 },
  ]);
  expect((await others.lease(android)).devices).toMatchObject([{ id: 'common' }]);
  await tapyard(server.token, 'quotas', 'set', 'small', '--no-limit');
  expect((await small.granted(second)).devices).toMatchObject([{ id: 'spare' }]);
});

test.each([
  ['unplugged', (host) => host.register([])],
  ['hostless', (host) => host.close()],
])("a phone that is %s before its clean-up does not use up its project's limit", async (name, lose) => {
  const host = await ScriptedHost.join(server, name);
  await ScriptedHost.join(server, `${name}-spare`);
  const project = await newProject(name);
  await server.ok('PATCH', `quotas/${name}`, { limit: 1 });
  const first = await project.lease({ id: name });
  await lose(host);
  await until(async () => (await server.device(name)).state === 'offline');

  const second = await project.ask({ id: `${name}-spare` });
  expect(second.reason).toMatch(/holds 1 of the 1 phones/);
  await project.end(first);
  expect((await project.granted(second)).state).toBe('active');
});

test("a project's viewers read a session, its admins end it, and only its owner drives it", async () => {
  await ScriptedHost.join(server, 'watched');
  const [owner, stranger] = [await newProject('open'), await newProject('apart')];
  const callers = {
    viewer: await callerIn('open', 'viewer', ['view']),
    colleague: await callerIn('open', 'colleague'),
    stranger,
    admin: await callerIn('open', 'admin', ['view', 'use', 'admin']),
  };
  const { id } = await owner.lease({ id: 'watched' });
  const routes = [
    ['GET', ''],
    ['GET', '/log'],
    ['POST', '/tools/look', {}],
    ['POST', '/extend', {}],
    ['DELETE', ''],
  ];
  const outcomes = {};
  for (const [who, caller] of Object.entries(callers)) {
    outcomes[who] = [sessionPageSchema.parse(await caller.ok('GET', 'sessions')).items.length];
    for (const [method, path, body] of routes)
      outcomes[who].push((await caller.request(method, `sessions/${id}${path}`, body)).status);
  }
  expect(outcomes).toEqual({
    viewer: [1, 200, 200, 403, 403, 403],
    colleague: [1, 200, 200, 404, 404, 403],
    stranger: [0, 404, 404, 404, 404, 404],
    admin: [1, 200, 200, 404, 404, 200],
  });

  const later = await owner.end(await owner.lease({ id: 'watched' }));
  const page = await callers.viewer.ok('GET', 'sessions?state=over&limit=1');
  const rest = await callers.viewer.ok('GET', `sessions?state=over&after=${page.next}`);
  expect([...page.items, ...rest.items]).toMatchObject([
    { id: later.id },
    { id, reason: expect.stringMatching(/^It was ended by the admin /) },
  ]);
  expect((await callers.colleague.ok('GET', 'sessions?state=over&mine=true')).items).toEqual([]);
});

test('only its owner sees a session that has, had or wants a personal phone', async () => {
  await ScriptedHost.join(server, 'own', [phone('own', { enrolment: undefined })]);
  await server.ok('POST', 'devices/own/enrol', { mode: 'personal', apps: ['com.a'] });
  const colleague = await callerIn('default', 'colleague');
  const [active, queued] = [await server.lease('own'), await server.lease('own', { wait: 0 })];
  expect((await server.ok('GET', 'queue')).items).toMatchObject([{ id: queued.id }]);

  for (const list of ['sessions', 'queue']) expect((await colleague.ok('GET', list)).items).toEqual([]);
  for (const { id } of [queued, active]) {
    for (const method of ['GET', 'DELETE'])
      expect((await colleague.request(method, `sessions/${id}`)).status).toBe(404);
    await server.end({ id });
  }
  await server.ok('POST', 'devices/own/enrol', { mode: 'dedicated' });
  expect((await colleague.request('GET', `sessions/${active.id}`)).status).toBe(404);
});

test('use over time adds up the leases, and tells those that left a phone unwell', async () => {
  const host = await ScriptedHost.join(server, 'counted');
  const caller = await newProject('counting');
  const first = await caller.end(await caller.lease({ id: 'counted' }));
  const held = await caller.lease({ id: 'counted' });
  const broken = phone('counted', { health: { healthy: false, reason: 'It is locked.' } });
  host.onRelease = () => host.register([broken]).then(() => ({ done: true }));
  const second = await caller.end(held);
  await until(async () => (await server.device('counted')).state === 'unhealthy');

  const periods = (await caller.ok('GET', 'usage?period=minute&periods=30')).items.map((item) =>
    usageSchema.parse(item),
  );
  const total = (key) => periods.reduce((sum, period) => sum + period[key], 0);
  const seconds = ({ startedAt, endedAt }) => (Date.parse(endedAt) - Date.parse(startedAt)) / 1000;
  expect([periods.length, total('leases'), total('unclean')]).toEqual([30, 2, 1]);
  expect(total('leasedSeconds')).toBeCloseTo(seconds(first) + seconds(second), 2);
  expect(total('cleaningSeconds')).toBeGreaterThan(0);
  expect((await caller.request('GET', 'usage?scope=farm')).status).toBe(403);
});
