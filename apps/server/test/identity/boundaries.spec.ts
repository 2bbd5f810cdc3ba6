import sharp from 'sharp';
import { until } from '../../../../test/support/shell.js';
import { phone, ScriptedHost } from '../support/scripted-host.js';
import { sharedServer } from '../support/shared-server.js';
import { person, send } from './people.js';

const PERSONAL = { enrolment: { mode: 'personal', apps: ['com.example.app'] } };
const QUESTION = { key: 'k', topic: 't', action: 'tap "Send" on "Diary"', reason: 'It sends.', openSeconds: 300 };

const server = sharedServer();
const audit = async (query) => (await server.ok('GET', `audit?${query}`)).items.reverse();
const statusOf = async ({ token }, method, path, body?) => (await send(server, method, path, { token, body })).status;
/** A farm admin, who may own phones, and an admin of the project. */
let owner, colleague;

beforeAll(async () => {
  owner = await person(server, 'owner', { isAdmin: true });
  colleague = await person(server, 'colleague', { role: 'admin' });
});

async function joinPersonal(name) {
  const { token: hostToken } = await owner.ok('POST', 'hosts/join-tokens', { mayEnrol: true });
  return ScriptedHost.join(Object.assign(Object.create(server), { hostToken }), name, [phone(name, PERSONAL)]);
}

describe('a personal phone', () => {
  test('is taken over by its owner alone, and what it showed stays theirs once it is dedicated', async () => {
    const host = await joinPersonal('own');
    const { id } = await owner.ok('POST', 'sessions', { device: { id: 'own' }, wait: 60 });
    for (const path of ['tools/look', 'pause', 'resume']) {
      expect(await statusOf(colleague, 'POST', `sessions/${id}/${path}`, {})).toBe(403);
    }
    expect(host.commands).toEqual([]);
    expect((await owner.ok('POST', `sessions/${id}/tools/look`, {})).text).toBe('did look');
    expect((await owner.ok('GET', 'devices/own')).holder.sessionId).toBe(id);
    expect(await colleague.ok('GET', 'devices/own')).not.toHaveProperty('holder');

    const { leaseId } = host.commands[0];
    const asked = await server.ok('POST', `host/leases/${leaseId}/approvals`, QUESTION, { token: host.token });
    const answer = `approvals/${asked.id}/answer`;
    expect(await statusOf(colleague, 'POST', answer, { allow: true })).toBe(404);
    await owner.ok('POST', answer, { allow: true });

    await server.ok('POST', 'devices/own/enrol', { mode: 'dedicated' });
    await host.report({ type: 'call', leaseId, tool: 'tap', summary: 'tap "Diary"', durationMs: 1 });
    expect((await owner.ok('GET', 'approvals?all=true')).items).toMatchObject([{ action: QUESTION.action }]);
    expect((await colleague.ok('GET', 'approvals?all=true')).items).toEqual([]);
    const entries = await audit(`session=${id}`);
    expect(entries.map(({ action }) => action)).toEqual(expect.arrayContaining(['answerApproval', 'tap']));
    expect(JSON.stringify(entries)).not.toContain('Diary');
  });

  test('has runs that only its owner sees', async () => {
    await joinPersonal('private');
    const scripts = [{ name: 'diary', steps: [{ tool: 'look', args: {} }] }];
    const { id, attempts } = await owner.ok('POST', 'runs', { scripts, device: { id: 'private' } });
    await until(async () => (await owner.ok('GET', `runs/${id}?wait=30`)).state === 'finished');
    for (const path of ['', '/news', '/artifacts/report.json', `/attempts/${attempts[0].id}/steps`]) {
      const statuses = [owner, colleague, server].map((caller) => statusOf(caller, 'GET', `runs/${id}${path}`));
      expect(await Promise.all(statuses)).toEqual([200, 404, 404]);
    }
    expect((await owner.ok('GET', 'runs')).items).toMatchObject([{ id }]);
    expect((await colleague.ok('GET', 'runs')).items).toEqual([]);
  });

  test("has pictures that stay its owner's, though they are accepted once it is dedicated", async () => {
    const host = await joinPersonal('pictured');
    const named = { script: 'diary.json', app: '', variant: 'iphone', name: 'diary' };
    const comparison = { ...named, outcome: 'missing', source: 'farm', threshold: 0.5, actual: 'diary.png' };
    const blank = sharp({ create: { width: 600, height: 1300, channels: 3, background: 'white' } });
    host.onOrder = async (order) => {
      await host.upload(order.leaseId, comparison.actual, await blank.png().toBuffer());
      await host.step(order, { status: 'failed', comparison });
      await host.finish(order, 'failed', 'There is no reference.');
    };
    const scripts = [{ name: 'diary', steps: [{ tool: 'compare_screen', args: { name: 'diary' } }] }];
    const { id, attempts } = await owner.ok('POST', 'runs', { scripts, device: { id: 'pictured' } });
    await until(async () => (await owner.ok('GET', `runs/${id}?wait=30`)).state === 'finished');

    await server.ok('POST', 'devices/pictured/enrol', { mode: 'dedicated' });
    await owner.ok('POST', `runs/${id}/attempts/${attempts[0].id}/steps/1/accept`, {});
    expect((await owner.ok('GET', 'references')).items).toMatchObject([named]);
    expect((await colleague.ok('GET', 'references')).items).toEqual([]);
  });
});

test("a join token that may not enrol does not get another host's enrolled phones", async () => {
  const host = await ScriptedHost.join(server, 'rack');
  host.close();
  await until(async () => (await server.device('rack')).state === 'offline');
  const plain = await owner.ok('POST', 'hosts/join-tokens', { mayEnrol: false });
  const refused = await send(server, 'POST', 'hosts/join', { token: plain.token, body: { name: 'rack' } });
  expect(refused.body.error.message).toContain('has enrolled phones');
  await host.connect();
  expect(await statusOf(plain, 'POST', 'hosts/join', { name: 'new-rack' })).toBe(200);
});

test('a token makes no join token', async () => {
  const token = await owner.ok('POST', 'tokens', { name: 'operator', rights: ['operate'] });
  expect(await statusOf(token, 'GET', 'hosts')).toBe(200);
  expect(await statusOf(token, 'POST', 'hosts/join-tokens', {})).toBe(403);
});

test("only a farm admin opens plain HTTP on the hosts' network to flows", async () => {
  const http = [server.url, 'https://api.example.com'];
  expect(await statusOf(colleague, 'PUT', 'policy', { http })).toBe(403);
  await colleague.ok('PUT', 'policy', { http: http.slice(1) });
  await owner.ok('PUT', 'policy', { http });
  expect(await colleague.ok('PUT', 'policy', { http, halts: false })).toMatchObject({ http, halts: false });
});

test("what a host takes or saves is logged in the lease's project, under its holder", async () => {
  const host = await ScriptedHost.join(server, 'shared');
  await server.ok('POST', 'projects', { id: 'other' });
  const other = await person(server, 'other-admin', { project: 'other', role: 'admin' });
  await other.ok('POST', 'vault', {
    items: [{ kind: 'secret', name: 'launch', apps: ['a.b'], value: 'Porcupine9058' }],
  });
  const session = await other.ok('POST', 'sessions', { device: { id: 'shared' }, wait: 60 });
  await server.call(session, 'look');
  const path = `host/leases/${host.commands[0].leaseId}/vault/secret`;
  await server.ok('POST', path, { name: 'launch', app: 'a.b' }, { token: host.token });
  expect((await other.ok('GET', 'audit?action=openSecret')).items).toMatchObject([
    { actor: other.id, session: session.id, device: 'shared', details: { name: 'launch' } },
  ]);
  expect((await colleague.ok('GET', 'audit?action=openSecret')).items).toEqual([]);

  const { leaseId } = host.commands[0];
  const blank = sharp({ create: { width: 600, height: 1300, channels: 3, background: 'white' } });
  await host.upload(leaseId, 'home.png', await blank.png().toBuffer());
  const saving = { script: '', app: '', variant: 'iphone', name: 'home', picture: 'home.png' };
  await server.ok('POST', `host/leases/${leaseId}/references`, saving, { token: host.token });
  const { items } = await other.ok('GET', 'audit?action=saveReference');
  expect(items).toMatchObject([{ actor: other.id }]);
  expect(Object.keys(items[0].details)).toEqual(['reference']);
  const recorded = { name: 'walk', source: 'steps: [{tool: back}]' };
  await server.ok('POST', `host/leases/${leaseId}/scripts`, recorded, { token: host.token });
  expect((await other.ok('GET', 'audit?action=saveRecording')).items).toMatchObject([
    { actor: other.id, session: session.id, details: { name: 'walk', version: 1 } },
  ]);
  await other.ok('DELETE', `sessions/${session.id}`);
});

test('the audit log says what a change was', async () => {
  await joinPersonal('changed');
  await owner.ok('POST', 'devices/changed/enrol', { mode: 'dedicated' });
  await owner.ok('POST', 'devices/changed/tags', { add: ['lab'] });
  await owner.ok('POST', 'devices/changed/maintenance', { note: 'New battery' });
  expect(await audit('device=changed')).toMatchObject([
    { actor: owner.id, action: 'enrol', details: { ...PERSONAL.enrolment, host: 'changed' } },
    { action: 'enrol', details: { mode: 'dedicated' } },
    { action: 'tagDevice', details: { add: ['lab'] } },
    { action: 'maintainDevice', details: { note: 'New battery' } },
  ]);
  const lastOf = async (action) => (await audit(`action=${action}`)).at(-1).details;
  expect(await lastOf('addHost')).toMatchObject({ mayEnrol: true });
  expect(await lastOf('join')).toMatchObject({ name: 'changed' });
  expect(await audit(`action=setPassword&actor=colleague`)).toMatchObject([{ details: { username: 'colleague' } }]);

  const entry = { name: 'code', kind: 'secret', apps: ['com.example.app'] };
  await colleague.ok('POST', 'vault', { items: [{ ...entry, value: 'Marmalade7431' }] });
  expect(await lastOf('storeInVault')).toEqual({ entries: [{ ...entry, devices: [] }] });

  await ScriptedHost.join(server, 'uploading');
  const session = await server.lease('uploading');
  const { url, name } = (await server.call(session, 'install_app')).data;
  const { sha256 } = await server.ok('PUT', new URL(url).pathname, Buffer.from('a build'), { token: null });
  expect((await audit(`session=${session.id}`)).at(-1)).toMatchObject({
    project: 'default',
    details: { name, sha256 },
  });
  await server.end(session);
});
