import { buildSchema, runPreviewSchema, runSchema } from '#contract';
import { BUILDS, sha256Of } from '../../../test/support/builds.js';
import { until } from '../../../test/support/shell.js';
import { phone, ScriptedHost } from './support/scripted-host.js';
import { sharedServer } from './support/shared-server.js';

const APP = 'com.example.notes';
const server = sharedServer();

const scripts = (count) =>
  Array.from({ length: count }, (_, index) => ({ name: `s${index}`, steps: [{ tool: 'back', args: {} }] }));
const put = (content, sha256 = sha256Of(content)) => server.request('PUT', `builds/${sha256}`, { body: content });
const store = async (content) => buildSchema.parse((await put(await content)).body).sha256;
const signedFor = (...udids) => store(BUILDS.ios(APP, 'Notes', { profile: { ProvisionedDevices: udids } }));

/** A host whose iPhones share a model of their own. Their UDIDs are a0, a1 and so on. */
async function rack(name, count, more) {
  const phones = Array.from({ length: count }, (_, index) =>
    phone(`${name}-${index}`, { model: name, installTarget: { udid: `a${index}` }, ...more }),
  );
  const host = await ScriptedHost.join(server, name, phones);
  host.request = (build, options) => ({ device: { model: name }, scripts: scripts(3), builds: [build], ...options });
  host.run = async (...request) =>
    runSchema.parse(await server.finished(await server.ok('POST', 'runs', host.request(...request))));
  host.refuse = ({ leaseId, attemptId }, refusal) =>
    host.report({ type: 'verdict', leaseId, attemptId, verdict: 'infra', refusal, reason: 'Refused.', durationMs: 1 });
  return host;
}

test('a build is stored once, and only under its own hash', async () => {
  const apk = await BUILDS.android(APP, 'Notes');
  expect((await put(apk, '0'.repeat(64))).status).toBe(400);
  expect((await put(Buffer.from('text'))).body.error).toMatchObject({ code: 'bad_build' });
  expect((await server.request('GET', `builds/${sha256Of(apk)}`)).status).toBe(404);
  const [first, second] = await Promise.all([put(apk), put(apk)]);
  expect(first.body).toMatchObject({ platform: 'android', app: APP, bytes: apk.length });
  expect([second.body, await server.ok('GET', `builds/${sha256Of(apk)}`)]).toEqual([first.body, first.body]);
});

test('phones that cannot take it are left out, and it is ordered once for each lease', async () => {
  const host = await rack('signed', 3);
  const build = await signedFor('a2');
  const preview = runPreviewSchema.parse(await server.ok('POST', 'runs/preview', host.request(build)));
  expect(preview).toMatchObject({
    pools: [{ devices: ['signed-2'] }],
    builds: [{ leftOut: [0, 1].map((index) => ({ reason: expect.stringContaining(`UDID a${index}`) })) }],
  });
  expect(await host.run(build)).toMatchObject({ verdict: 'passed', builds: [{ sha256: build, app: APP }] });
  expect(host.orders.map(({ serial, script, build }) => [serial, script.app, build?.sha256])).toEqual(
    [build, undefined, undefined].map((ordered) => ['serial-signed-2', APP, ordered]),
  );
});

test('a run is refused before any lease if no phone can take its build', async () => {
  const host = await rack('unfit', 2);
  await rack('own', 1, { enrolment: { mode: 'personal', apps: ['com.example.other'] } });
  const refusal = async (...request) =>
    (await server.request('POST', 'runs', { body: host.request(...request) })).body.error?.message;
  const [listed, unlisted] = [await signedFor('a0'), await signedFor('b0')];
  const apk = await store(BUILDS.android(APP, 'Notes'));
  expect(await refusal(unlisted)).toMatch(/^No phone can take.*unfit-0: Its UDID a0.*unfit-1: Its UDID a1/s);
  expect(await refusal(listed, { device: { id: 'own-0' } })).toMatch(/personal phone/);
  expect(await refusal(listed, { builds: [listed, unlisted] })).toMatch(/one for each platform/);
  expect(await refusal(apk, { device: { id: 'unfit-0' } })).toMatch(/platform of its build/);
  expect(await refusal('0'.repeat(64))).toMatch(/There is no build/);
  expect(host.orders).toEqual([]);
});

test('a build that no script opens is refused, and so is a rerun without the build', async () => {
  const host = await rack('debug', 1);
  const build = await signedFor('a0');
  const OTHER = 'com.example.other';
  const ask = async (scripts, more) =>
    (await server.request('POST', 'runs/preview', { body: host.request(build, { scripts, ...more }) })).body.error
      ?.message;
  const [bare] = scripts(1);
  const other = { ...bare, app: OTHER };
  const flow = (appId) => ({ name: 'flow', dialect: 'maestro', steps: [{ tool: 'launchApp', args: { appId } }] });
  const refused = expect.stringContaining(`of ${APP}, which no script opens. They open ${OTHER}.`);
  expect(await ask([other, { ...bare, app: { android: APP } }])).toEqual(refused);
  expect(await ask([flow('${ID}')], { variables: { ID: OTHER } })).toEqual(refused);
  expect(await ask([flow('${ID}')], { variables: { ID: APP } })).toBeUndefined();
  expect(await ask([flow('${output.id}')])).toBeUndefined();
  expect(await ask([other, { ...bare, app: 'Notes' }])).toBeUndefined();
  expect(await ask([{ ...other, steps: [{ tool: 'open_app', args: { app: APP } }] }])).toBeUndefined();

  host.onOrder = (order) => host.finish(order, order.script.app === OTHER ? 'failed' : 'passed');
  const suite = [other, { ...bare, name: 'own', app: APP }];
  const device = { id: 'debug-0' };
  const { id: rerun } = await host.run(build, { scripts: suite, device });
  expect(await ask(suite, { device, rerun })).toBeUndefined();
  expect(await ask(suite, { device, rerun, builds: [] })).toMatch(/tested the build com.example.notes.*--build/);
});

describe('a build that a phone refuses', () => {
  const forAll = () => store(BUILDS.ios(APP, 'Notes', { profile: { ProvisionsAllDevices: true } }));

  test.each([
    ['any_phone', 5, 1],
    ['this_phone', 5, 3],
    ['this_phone', 2, 2],
  ])('as %s, among %i, ends the run after %i', async (refusal, count, tried) => {
    const host = await rack(`refusing${count}${tried}`, count);
    host.onOrder = (order) => host.refuse(order, refusal);
    const run = await host.run(await forAll(), { phones: 1, retries: 2 });
    expect(run).toMatchObject({ verdict: 'infra', counts: { infra: 3 } });
    expect(new Set(run.attempts.map(({ reason }) => reason))).toEqual(new Set(['Refused.']));
    expect([host.orders.length, new Set(host.orders.map(({ serial }) => serial)).size]).toEqual([tried, tried]);
  });

  test('for a reason of its own goes to another, and that phone is not asked again', async () => {
    const host = await rack('full', 2);
    const ordersOfFull = () => host.orders.filter(({ serial }) => serial === 'serial-full-0');
    host.onOrder = async (order) => {
      await until(() => ordersOfFull().length > 0);
      return ordersOfFull().includes(order) ? host.refuse(order, 'this_phone') : host.finish(order);
    };
    expect(await host.run(await forAll(), { scripts: scripts(6) })).toMatchObject({ counts: { passed: 6 } });
    expect(ordersOfFull()).toHaveLength(1);
  });
});
