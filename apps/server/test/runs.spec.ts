import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { runSchema } from '#contract';
import { junitReport } from '../src/runs/reports/junit.js';
import { until } from '../../../test/support/shell.js';
import { ScriptedHost } from './support/scripted-host.js';
import { sharedServer } from './support/shared-server.js';

const TAP = { tool: 'tap', args: { target: 'Go' } };
const server = sharedServer();

const script = (name, steps = [TAP]) => ({ name, file: `${name}.json`, steps });
const submit = (id, ...scripts) => server.ok('POST', 'runs', { device: { id }, scripts });
const artifact = (run, name) => server.request('GET', `runs/${run.id}/artifacts/${name}`);
const states = (run) => run.attempts.map(({ state }) => state);

/** Throws on anything that is not well-formed. */
function readXml(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

test('a script that could never run is refused with its step and line', async () => {
  await ScriptedHost.join(server, 'picky');
  const body = { scripts: [script('bad', [TAP, { tool: 'tap', args: { traget: 'x' }, line: 7 }])] };
  const { status, body: refusal } = await server.request('POST', 'runs', { body });
  expect([status, refusal.error.message]).toEqual([
    400,
    expect.stringMatching(/^bad.json, step 2 \(line 7\): .*"traget"/),
  ]);
  const unfilled = { scripts: [script('empty', [{ tool: 'type_text', args: { text: '' }, secure: true }])] };
  expect((await server.request('POST', 'runs', { body: unfilled })).body.error.message).toMatch(/step 1: .*no text/);
  const elsewhere = { scripts: [script('fine')], device: { platform: 'android' } };
  expect((await server.request('POST', 'runs', { body: elsewhere })).status).toBe(422);
});

test('steps show as they arrive, and the reports name the failure', async () => {
  const host = await ScriptedHost.join(server, 'reported');
  host.onOrder = () => {};
  const steps = [TAP, TAP];
  const run = await submit('reported', { ...script('<b>fails</b>', steps), file: 'a\0.json' }, script('passes'));
  const order = await until(() => host.orders[0]);
  const { revision } = await server.ok('GET', `runs/${run.id}`);
  const news = server.ok('GET', `runs/${run.id}?after=${revision}&wait=60`);
  await host.step(order, {});
  expect(await news).toMatchObject({ state: 'running', attempts: [{ steps: [{ number: 1 }] }, { state: 'queued' }] });

  const message = 'Error expect_failed: <script> &nbsp; ]]> \0 \ud800';
  await host.upload(order.leaseId, 'end.jpg', Buffer.from('jpeg'));
  await host.step(order, { number: 2, line: 9, status: 'failed', message, picture: 'end.jpg' });
  host.onOrder = (next) => host.finish(next);
  await host.finish(order, 'failed', message);

  const finished = runSchema.parse(await server.finished(run));
  expect(states(finished)).toEqual(['failed', 'passed']);
  expect(finished.artifacts).toEqual(['report.html', 'report.json', 'junit.xml', 'end.jpg']);
  expect(host.orders[1].leaseId).toBe(order.leaseId);
  expect((await artifact(run, 'report.json')).body).toEqual(finished);
  expect((await artifact(run, 'end.jpg')).body).toBe('jpeg');
  expect((await artifact(run, 'other.jpg')).status).toBe(404);
  expect(readXml((await artifact(run, 'junit.xml')).body).find(({ tag }) => tag === 'failure').message).toBe(
    'Step 2 (line 9): tap "Go": Error expect_failed: <script> &nbsp; ]]> \uFFFD \uFFFD',
  );
  const page = (await artifact(run, 'report.html')).body;
  expect(page).toContain('<img src="end.jpg"');
  expect(page).not.toMatch(/<script>|<b>/);
});

test('five runs sent at once to one phone all finish, one at a time', async () => {
  const host = await ScriptedHost.join(server, 'busy');
  const seen = [];
  host.onOrder = (order) => seen.push('run') && host.finish(order);
  host.onRelease = () => seen.push('clean') && { done: true };
  const runs = await Promise.all([1, 2, 3, 4, 5].map((number) => submit('busy', script(`s${number}`))));
  expect((await Promise.all(runs.map((run) => server.finished(run)))).flatMap(states)).toEqual(Array(5).fill('passed'));
  await until(() => seen.length === 10);
  expect(seen).toEqual(Array(5).fill(['run', 'clean']).flat());
});

test('a run says why it waits, and cancelling ends it whether it waits or runs', async () => {
  const host = await ScriptedHost.join(server, 'stopped');
  host.onOrder = () => {};
  const running = await submit('stopped', script('first'), script('second'));
  await until(() => host.orders[0]);
  const waiting = await submit('stopped', script('third'));
  expect(waiting.attempts[0].reason).toBe('Number 1 in line. Waiting for a phone that is in use: stopped.');

  for (const run of [waiting, running]) {
    await server.ok('POST', `runs/${run.id}/cancel`);
    expect(new Set(states(await server.finished(run)))).toEqual(new Set(['cancelled']));
  }
  await until(() => host.releases.length > 0);
  await host.finish(host.orders[0]);
  expect([host.orders.length, ...states(await server.finished(running))]).toEqual([1, 'cancelled', 'cancelled']);
});

test('a host that restarts makes the script infra, and the next gets a cleaned phone', async () => {
  const host = await ScriptedHost.join(server, 'crashing');
  host.onOrder = (order) =>
    host.orders.length > 1 ? host.finish(order) : Object.assign(host, { bootId: '2' }).connect();
  const run = await server.finished(await submit('crashing', script('lost'), script('next')));
  expect(run.attempts).toMatchObject([
    { state: 'infra', reason: expect.stringMatching(/restarted/) },
    { state: 'passed' },
  ]);
  expect([host.releases[0].epoch, ...host.orders.map(({ epoch }) => epoch)]).toEqual([1, 1, 2]);
  expect(readXml((await artifact(run, 'junit.xml')).body).filter(({ tag }) => tag === 'error')).toHaveLength(1);
});

test('a script that its host refuses is infra', async () => {
  Object.assign(await ScriptedHost.join(server, 'refusing'), { refusal: 'The phone is gone.' });
  const run = await server.finished(await submit('refusing', script('refused')));
  expect(run.attempts).toMatchObject([{ state: 'infra', reason: 'The phone is gone.' }]);
});

test('secure text reaches the host and nothing else', async () => {
  const host = await ScriptedHost.join(server, 'secretive');
  const submitted = await submit(
    'secretive',
    script('sign-in', [{ tool: 'type_text', args: { text: 'can"ary' }, secure: true }]),
  );
  const run = await server.finished(submitted);
  const reports = await Promise.all(run.artifacts.map((name) => artifact(run, name)));
  expect(host.orders[0].script.steps[0].args.text).toBe('can"ary');
  expect(JSON.stringify([submitted, run, reports])).not.toMatch(/can.{1,8}ary/);
});

test('JUnit is well-formed and keeps its text, whatever that is', () => {
  const pieces = fc.constantFrom(
    '&',
    '&amp;',
    '&x;',
    '&#0;',
    '<',
    '"',
    ']]>',
    '\0',
    '\x1b',
    '\ud800',
    '\uffff',
    '😀',
    'a',
  );
  fc.assert(
    fc.property(
      fc.string({ unit: pieces, minLength: 1 }),
      fc.constantFrom('failed', 'infra', 'cancelled'),
      (text, state) => {
        const step = { number: 1, title: text, message: text, status: 'failed', durationMs: 1 };
        const attempt = { script: { name: text }, state, reason: text, device: { id: 'd', name: text }, steps: [step] };
        const elements = readXml(junitReport({ id: 'run', createdAt: new Date(0).toISOString(), attempts: [attempt] }));
        const expected = ['\0', '\x1b', '\uffff'].reduce(
          (kept, bad) => kept.replaceAll(bad, '\uFFFD'),
          text.toWellFormed(),
        );
        expect(elements.find(({ tag }) => tag === 'testcase').name).toBe(expected);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
