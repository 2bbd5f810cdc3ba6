import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Engine } from '#engine';
import { attachBareWda } from '../src/ios/bare-wda.js';

function node(type, label, [x, y, width, height], children = '') {
  const tag = `XCUIElementType${type}`;
  const names = label ? `name="${label}" label="${label}"` : '';
  return `<${tag} type="${tag}" ${names} enabled="true" x="${x}" y="${y}" width="${width}" height="${height}">${children}</${tag}>`;
}

/** A field, a button with something unnamed over it, and a keyboard. */
function page(buttonY = 200) {
  const whole = [0, 0, 390, 844];
  const field = node('TextField', 'Email', [20, 100, 350, 40]);
  const button = node('Button', 'Go', [20, buttonY, 350, 40]) + node('Other', '', [10, 190, 370, 60]);
  const keyboard = node('Keyboard', '', [0, 560, 390, 240], node('Key', 'q', [0, 570, 39, 40]));
  const windows = [node('Other', '', whole, field + button), keyboard].map((it) => node('Window', '', whole, it));
  return node('Application', 'Shop', whole, windows.join(''));
}

const value = (it, status = 200) => [status, JSON.stringify({ value: it })];
const refusal = (status, error, message = '') => value({ error, message }, status);
const TAP = [[{ start: { x: 5, y: 6 }, moves: [{ to: { x: 5, y: 6 }, ms: 40 }] }]];
const GO = { target: { text: 'Go' } };

const closing = [];
afterAll(() => Promise.all(closing.map((close) => close())));

/** Serves a still tree and the few routes that every stand-in has. `others` answers the rest. */
async function standIn(routes = {}, others = refusal(404, 'unknown command')) {
  const requests = [];
  const answers = {
    '/status': value({ ready: true }),
    '/session': value({ sessionId: 'one' }),
    '/source': value(page()),
    '/actions': value(null),
    '/wda/keys': value(null),
    ...routes,
  };
  const server = createServer(async (request, response) => {
    const path = request.url.replace(/^\/session\/one|\?.*/g, '');
    requests.push({ path, body: JSON.parse((await text(request)) || 'null') });
    const answer = answers[path] ?? others;
    const [status, body] = typeof answer === 'function' ? answer() : answer;
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const device = attachBareWda({ name: 'stand-in', url: `http://127.0.0.1:${server.address().port}` });
  const ended = new AbortController();
  const { signal } = ended;
  const workspace = { remember: async () => {}, isPersonal: () => false };
  const engine = new Engine({ driver: device.driver, workspace, leaseEnded: signal });
  closing.push(async () => {
    ended.abort();
    await device.close();
    server.close().closeAllConnections();
  });
  return {
    ...device,
    answers,
    call: (tool, args = {}) => engine.call({ tool, args }, { signal, report() {} }),
    sent: (path) => requests.filter((request) => request.path === path).map(({ body }) => body),
  };
}

it.concurrent.each([
  ['unknown command', refusal(404, 'unknown command')],
  ['unknown method', refusal(405, 'unknown method')],
  ['a plain 404', [404, 'Not Found']],
  ['an empty 405', [405, '']],
  ['a 501 in JSON of its own', [501, '{"error":"no"}']],
  ['null', value(null)],
  ['{}', value({})],
  ['[]', value([])],
  ['nothing', [200, '']],
])('looks, taps, types and stays healthy when other routes answer %s', async (_name, others) => {
  const { call, sent, probe, driver } = await standIn({}, others);
  expect(await probe('full')).toEqual({ healthy: true });
  expect((await call('look')).text).toContain('Email');
  expect(await call('tap', GO)).toMatchObject({ isError: false });
  expect(sent('/actions')).toHaveLength(1);
  await call('type_text', { target: { text: 'Email' }, text: 'ada' });
  expect(sent('/wda/keys')[0].value).toEqual(['ada']);
  expect(await driver.status()).toEqual({ locked: false });
  expect(await driver.save({ kind: 'rotation' })).toBe('portrait');
  await expect(driver.screenshot()).rejects.toMatchObject({ code: 'unsupported' });
  expect(await probe('full')).toEqual({ healthy: true });
  expect(sent('/session')).toHaveLength(1);
});

it('takes an element that is not found for gone only if the tree agrees', async () => {
  const { driver, answers } = await standIn({ '/elements': value([]) });
  const button = (await driver.readScreen()).elements.find(({ role }) => role === 'button');
  expect(await driver.isHittable(button)).toBeUndefined();
  await expect(driver.adjust(button, 1)).rejects.toMatchObject({ code: 'unsupported' });
  answers['/source'] = value(page(300));
  expect(await driver.isHittable(button)).toBe(false);
  await expect(driver.adjust(button, 1)).rejects.toMatchObject({ code: 'stale' });
});

it.each(['/wda/tap', '/wda/tap/0'])('taps through %s where there is no /actions, and only taps', async (path) => {
  const { driver, sent } = await standIn({ '/actions': undefined, [path]: value(null) });
  await driver.touch(TAP);
  const hold = [[{ start: { x: 5, y: 6 }, moves: [{ to: { x: 5, y: 6 }, ms: 800 }] }]];
  await expect(driver.touch(hold)).rejects.toMatchObject({ code: 'unsupported' });
  expect(sent(path)).toEqual([{ x: 5, y: 6 }]);
});

it.each([
  [refusal(500, 'unknown error', 'It failed'), /It failed/],
  [[502, 'Bad Gateway'], /may have happened/],
  [[500, '{}'], /may have happened/],
  [refusal(404, 'invalid session id', 'Session one was deleted while this request was still pending'), /may have/],
])('sends a touch once, and fails, when it is answered with %j', async (answer, message) => {
  const { driver, sent } = await standIn({ '/actions': answer });
  await expect(driver.touch(TAP)).rejects.toThrow(message);
  expect([...sent('/actions'), ...sent('/wda/tap')]).toHaveLength(1);
});

it('opens one new session for all the requests that lost theirs', async () => {
  const { driver, sent, answers } = await standIn({ '/wda/locked': value(false) });
  await driver.isLocked();
  let refusals = 2;
  answers['/wda/locked'] = () => (refusals-- > 0 ? refusal(404, 'invalid session id') : value(true));
  expect(await Promise.all([driver.isLocked(), driver.isLocked()])).toEqual([true, true]);
  expect(sent('/session')).toHaveLength(2);
});

it.each([
  ['/status', [404, 'Not Found']],
  ['/appium/settings', refusal(500, 'unknown error')],
  ['/wda/locked', refusal(404, 'invalid session id')],
  ['/wda/locked', value(true)],
])('is unhealthy when %s answers %j', async (path, answer) => {
  expect(await (await standIn({ [path]: answer })).probe('full')).toMatchObject({ healthy: false });
});

it('names the app that must get a link, and opens it nowhere else on an iOS that cannot', async () => {
  const { driver, sent, answers } = await standIn({ '/url': value(null) });
  await driver.openUrl('shop://a');
  answers['/url'] = refusal(500, 'unknown error', 'The current OS runtime does not support opening URLs');
  await expect(driver.openUrl('shop://b', 'com.shop')).rejects.toMatchObject({ code: 'unsupported' });
  expect(sent('/url')).toEqual([{ url: 'shop://a' }, { url: 'shop://b', bundleId: 'com.shop' }]);
});
