import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { auditEntrySchema } from '#contract';
import { until } from '../../../test/support/shell.js';
import { ScriptedHost } from './support/scripted-host.js';
import { sharedServer } from './support/shared-server.js';

const server = sharedServer();
const audit = async (query = '') => (await server.ok('GET', `audit?${query}`)).items;

/** Answers each request with the next status, then with 204. */
async function receiver(...statuses) {
  const received = [];
  const listener = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(statuses.shift() ?? 204, { location: '/elsewhere' }).end();
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  return { received, url: `http://127.0.0.1:${listener.address().port}/private-path` };
}

/** A token that administers a new project, and not the farm. */
async function adminOf(id) {
  await server.ok('POST', 'projects', { id });
  const headers = { authorization: `Bearer ${server.token}`, 'tapyard-project': id };
  const body = JSON.stringify({ name: id, rights: ['view', 'admin'] });
  return (await (await fetch(`${server.url}/api/v1/tokens`, { method: 'POST', headers, body })).json()).token;
}

async function lastDelivery(webhook, isOver, options) {
  return until(async () => {
    const [delivery] = (await server.ok('GET', `webhooks/${webhook.id}/deliveries`, undefined, options)).items;
    return delivery && isOver(delivery) && delivery;
  });
}

test('a webhook is signed, follows no redirect, and is tried again under the same id', async () => {
  const { received, url } = await receiver(307);
  const webhook = await server.ok('POST', 'webhooks', { url, events: ['host.lost'] });
  await server.ok('POST', `webhooks/${webhook.id}/ping`);
  const delivery = await lastDelivery(webhook, ({ state }) => state === 'delivered');

  expect(delivery).toMatchObject({ type: 'ping', tries: 2, result: 'HTTP 204' });
  expect(received.map(({ path, headers }) => [path, headers['webhook-id']])).toEqual([
    ['/private-path', delivery.id],
    ['/private-path', delivery.id],
  ]);
  const [{ body, headers }] = received;
  expect(new Webhook(webhook.secret).verify(body, headers)).toMatchObject({ type: 'ping' });
  expect(() => new Webhook(webhook.secret).verify(`${body} `, headers)).toThrow();

  const shown = JSON.stringify([await server.ok('GET', 'webhooks'), await audit()]);
  expect(shown).toContain(new URL(url).origin);
  expect(shown).not.toMatch(/private-path|whsec_/);
  await server.ok('DELETE', `webhooks/${webhook.id}`);
  expect((await server.ok('GET', 'webhooks')).items).toEqual([]);
});

test("a run's end reaches the webhooks of its project alone", async () => {
  await ScriptedHost.join(server, 'runner');
  const { received, url } = await receiver();
  const own = await server.ok('POST', 'webhooks', { url, events: ['run.finished'] });
  const token = await adminOf('neighbours');
  const others = await server.ok('POST', 'webhooks', { url }, { token });
  const scripts = [{ name: 'script', steps: [{ tool: 'back', args: {} }] }];
  const run = await server.finished(await server.ok('POST', 'runs', { device: { id: 'runner' }, scripts }));

  await lastDelivery(own, ({ state }) => state === 'delivered');
  expect(new Webhook(own.secret).verify(received[0].body, received[0].headers)).toMatchObject({
    type: 'run.finished',
    data: { id: run.id, state: 'finished', verdict: 'passed' },
  });
  expect((await server.ok('GET', `webhooks/${others.id}/deliveries`, undefined, { token })).items).toEqual([]);
  await server.ok('DELETE', `webhooks/${own.id}`);
});

test("a project admin's webhook hears nothing of the farm, and does not reach the farm's own computer", async () => {
  const { received, url } = await receiver();
  const token = await adminOf('guests');
  expect((await server.request('POST', 'webhooks', { body: { url, events: ['host.lost'] }, token })).status).toBe(403);
  for (const name of ['127.0.0.1', 'localhost']) {
    const webhook = await server.ok('POST', 'webhooks', { url: url.replace('127.0.0.1', name) }, { token });
    await server.ok('POST', `webhooks/${webhook.id}/ping`, undefined, { token });
    expect((await lastDelivery(webhook, ({ result }) => result, { token })).result).toMatch(/address is not public/);
    await server.ok('DELETE', `webhooks/${webhook.id}`, undefined, { token });
  }
  expect(received).toEqual([]);
});

test('a webhook needs a web address', async () => {
  const { status, body } = await server.request('POST', 'webhooks', { body: { url: 'ftp://127.0.0.1/hook' } });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining('http or https')]);
});

test('the audit log holds changes, refusals and calls, and can be filtered, paged and exported', async () => {
  const host = await ScriptedHost.join(server, 'audited');
  await server.request('DELETE', 'devices/no-such-phone');
  const session = await server.lease('audited');
  await server.call(session, 'type_text', { text: 'not for the log' });
  const { leaseId } = host.commands[0];
  const call = { type: 'call', leaseId, durationMs: 1 };
  await host.report(
    { ...call, tool: 'type_text', summary: 'type_text #email', typed: 15 },
    { ...call, tool: '=1+1', summary: 'a "quote",\na line and \0', code: 'not_found' },
  );
  await server.end(session);

  const entries = (await audit(`session=${session.id}`)).map((entry) => auditEntrySchema.parse(entry)).reverse();
  expect(entries).toMatchObject([
    {
      action: 'openSession',
      outcome: 'ok',
      project: 'default',
      actor: 'local-admin',
      details: { selectors: [{ id: 'audited' }] },
    },
    { action: 'type_text', device: 'audited', details: { summary: 'type_text #email', typed: 15 } },
    { action: '=1+1', outcome: 'not_found' },
    { action: 'endSession' },
  ]);
  expect(await audit('device=no-such-phone')).toMatchObject([{ action: 'removeDevice', outcome: 'not_found' }]);
  expect(await audit(`session=${session.id}&limit=1&before=${entries[2].id}`)).toEqual([entries[1]]);
  expect(await audit(`session=${session.id}&actor=${encodeURIComponent(entries[0].actorName)}`)).toHaveLength(4);
  expect(await audit('until=2020-01-01')).toEqual([]);
  expect((await server.request('GET', 'audit?since=yesterday')).status).toBe(400);

  const exported = async (format) => {
    const headers = { authorization: `Bearer ${server.token}` };
    return (
      await fetch(`${server.url}/api/v1/audit/export?session=${session.id}&format=${format}`, { headers })
    ).text();
  };
  expect((await exported('jsonl')).trim().split('\n').map(JSON.parse)).toEqual(entries);
  const csv = await exported('csv');
  expect(csv.trim().split('\n')).toHaveLength(5);
  expect(csv).toContain(",'=1+1,not_found,");
  expect(csv).not.toContain('not for the log');
});

test('an export runs over several pages, with each entry once', async () => {
  const host = await ScriptedHost.join(server, 'chatty');
  const session = await server.lease('chatty');
  await server.call(session, 'look');
  const call = { type: 'call', leaseId: host.commands[0].leaseId, tool: 'look', summary: 'look', durationMs: 1 };
  for (let batch = 0; batch < 3; batch++) await host.report(...Array(400).fill(call));
  const { body } = await server.request('GET', 'audit/export?device=chatty&action=look&format=csv');
  const lines = body.trim().split('\n').slice(1);
  expect([lines.length, new Set(lines).size]).toEqual([1200, 1200]);
});
