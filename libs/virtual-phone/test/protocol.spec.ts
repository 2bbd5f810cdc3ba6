import { request } from 'node:http';
import { connect as openSocket } from 'node:net';
import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import sharp from 'sharp';
import { until } from '../../../test/support/shell.js';
import { connect, DOWN, finger, LAB, move, pause, TRAILHEAD, UP } from './wda-client.js';

describe('sessions and settings', () => {
  it('says that it is virtual', async () => {
    const { raw } = await connect({ name: 'Desk' });
    expect((await raw('GET', '/status')).value).toMatchObject({ ready: true, virtual: true });
    expect((await raw('GET', '/wda/device/info')).value).toMatchObject({ name: 'Desk', model: 'Virtual iPhone' });
  });

  it('ends the old session and its app, and resets only the session settings', async () => {
    const wda = await connect({}, { bundleId: LAB });
    await wda.post('/appium/settings', { settings: { snapshotMaxDepth: 62, mjpegServerFramerate: 30, madeUp: 1 } });
    const { sessionId } = await wda.raw('POST', '/session', { capabilities: {} });

    expect(await wda.request('GET', '/source')).toMatchObject({ status: 404, value: { error: 'invalid session id' } });
    const { value } = await wda.raw('GET', `/session/${sessionId}/appium/settings`);
    expect(value).toMatchObject({ snapshotMaxDepth: 50, waitForIdleTimeout: 10, mjpegServerFramerate: 30 });
    expect(value).not.toHaveProperty('madeUp');
    expect(wda.phone.log.ofType('terminate')).toMatchObject([{ app: LAB }]);
  });

  it.each([
    ['GET', '/nothing', undefined, 404, 'unknown command'],
    ['POST', '/wda/homescreen', {}, 404, 'unknown command'],
    ['GET', '/alert/text', undefined, 404, 'no such alert'],
    ['GET', '/element/active', undefined, 404, 'no such element'],
    ['GET', '/element/gone/rect', undefined, 404, 'stale element reference'],
    ['GET', '/source?format=yaml', undefined, 400, 'invalid argument'],
    ['POST', '/wda/tap', { x: 1 }, 400, 'invalid argument'],
    ['POST', '/wda/apps/launch', { bundleId: 'not.installed' }, 400, 'invalid argument'],
    ['POST', '/element', { using: 'class chain', value: '**/[' }, 400, 'invalid selector'],
    ['POST', '/element', { using: 'predicate string', value: 'colour == 1' }, 500, 'unknown error'],
    ['POST', '/actions', { actions: [{ ...finger([move(1, 1)]), parameters: {} }] }, 500, 'unknown error'],
    ['POST', '/actions', { actions: [finger([DOWN, UP])] }, 500, 'unknown error'],
    ['POST', '/orientation', { orientation: 'LANDSCAPE' }, 500, 'unknown error'],
    ['POST', '/url', { url: 'nobody://home' }, 500, 'unknown error'],
  ])('refuses %s %s %j', async (method, path, body, status, error) => {
    const wda = await connect();
    expect(await wda.request(method, path, body)).toMatchObject({ status, value: { error }, sessionId: wda.sessionId });
    expect(wda.phone.log.touches).toEqual([]);
  });

  it('refuses a chunked body', async () => {
    const { wdaUrl } = await connect();
    const status = await new Promise((resolve) => {
      const sending = request(`${wdaUrl}/session`, { method: 'POST' }, (response) =>
        resolve(response.resume().statusCode),
      );
      sending.write('{"capabilities":{}}');
      sending.end();
    });
    expect(status).toBe(400);
  });

  it('touches twice when a pause comes between the first move and the press, as WDA does', async () => {
    const wda = await connect();
    await wda.post('/actions', { actions: [finger([move(200, 500), pause(20), DOWN, UP])] });
    expect(wda.phone.log.touches).toHaveLength(2);
  });
});

describe('the tree', () => {
  it('leaves out excluded attributes, and levels past snapshotMaxDepth', async () => {
    const wda = await connect();
    await wda.open('lab://deep');
    expect(await wda.get('/source')).toContain(' visible="true"');
    const cheap = await wda.get('/source?excluded_attributes=visible,Accessible');
    expect(cheap).not.toMatch(/ (visible|accessible)=|Deep button/);

    const deepTypes = async (snapshotMaxDepth) => {
      await wda.post('/appium/settings', { settings: { snapshotMaxDepth } });
      return (await wda.tree()).filter(({ label }) => label === 'Deep button').map(({ type }) => type);
    };
    expect(await deepTypes(59)).toEqual(['Button']);
    expect(await deepTypes(60)).toEqual(['Button', 'StaticText']);
  });

  it.each([
    ['class name', 'XCUIElementTypeCell', 3],
    ['accessibility id', 'Delete', 6],
    ['predicate string', 'type == "XCUIElementTypeButton" AND label ==[c] \'delete\'', 3],
    ['predicate string', 'label == "Continue" && rect.x == 16 && rect.width > 300 && visible == 1', 2],
    ['predicate string', 'wdName IN {"Milk", "Eggs"} OR (label BEGINSWITH "Bre" AND NOT isEnabled == false)', 3],
    ['predicate string', 'label LIKE "B?ea*" OR label MATCHES "Mi.k"', 2],
    ['class chain', '**/XCUIElementTypeCell[$label == "Bread"$]/XCUIElementTypeButton', 1],
    ['class chain', '**/XCUIElementTypeButton[`label == "Continue"`][-1]', 1],
    ['class chain', 'XCUIElementTypeWindow/XCUIElementTypeButton', 0],
  ])('finds by %s %s', async (using, value, count) => {
    const wda = await connect();
    await wda.open('lab://twins');
    expect(await wda.post('/elements', { using, value })).toHaveLength(count);
  });

  it('keeps any typed text intact in the XML and in predicates', async () => {
    const wda = await connect();
    const texts = fc.string({
      unit: fc.oneof(fc.constantFrom(...'"\'<>&\\` '), fc.string({ unit: 'grapheme', maxLength: 1 })),
      minLength: 1,
    });
    const survives = async (text) => {
      await wda.open('lab://unicode');
      await wda.post(`/element/${await wda.find('field')}/value`, { value: [`x${text}`] });
      const values = [];
      const parser = new SaxesParser();
      parser.on('opentag', ({ attributes }) => attributes.name === 'field' && values.push(attributes.value));
      parser.write(await wda.get('/source')).close();
      expect(values).toEqual([`x${text}`]);
      expect(await wda.find(`value == ${JSON.stringify(`x${text}`)}`, 'predicate string')).toBe(
        await wda.find('field'),
      );
    };
    await fc.assert(fc.asyncProperty(texts, survives), { seed: 1, numRuns: 20 });
  });

  it.each([
    [{}, {}, 'com.apple.springboard'],
    [{}, { defaultActiveApplication: LAB, respectSystemAlerts: true }, LAB],
    [{}, { activeAppDetectionPoint: '200,400' }, LAB],
    [{ bundleId: LAB }, {}, LAB],
    [{ bundleId: LAB }, { respectSystemAlerts: true }, 'com.apple.springboard'],
  ])('under a banner, with capabilities %j and settings %j, comes from %s', async (capabilities, settings, app) => {
    const wda = await connect({}, capabilities);
    await wda.launch(LAB);
    await wda.post('/appium/settings', { settings });
    wda.phone.faults.banner({ ms: 600_000 });
    const source = await wda.get('/source');
    expect(source).toContain(`bundleId="${app}"`);
    expect(source.includes('NotificationShortLookView')).toBe(app !== LAB);
  });
});

describe('pictures', () => {
  it('takes full-size screenshots that change only with the screen', async () => {
    const wda = await connect();
    await wda.open('lab://presses');
    const before = await wda.get('/screenshot');
    expect(await sharp(Buffer.from(before, 'base64')).metadata()).toMatchObject({
      format: 'png',
      width: 1179,
      height: 2556,
    });
    expect(await wda.get('/screenshot')).toBe(before);
    await wda.tap('hold');
    expect(await wda.get('/screenshot')).not.toBe(before);
  });

  it('streams scaled frames, and goes on while a request is stuck', async () => {
    const wda = await connect();
    await wda.launch(TRAILHEAD);
    await wda.post('/appium/settings', { settings: { mjpegServerFramerate: 60, mjpegScalingFactor: 20 } });
    wda.phone.faults.freeze();
    const stuck = wda.get('/source');

    let received = '';
    const socket = openSocket(Number(new URL(wda.mjpegUrl).port), '127.0.0.1').setEncoding('latin1');
    socket.on('data', (chunk) => (received += chunk)).write('hello');
    const parts = () => received.split(/--BoundaryString\r\nContent-type: image\/jpeg\r\nContent-Length: \d+\r\n\r\n/);
    await until(() => parts().length > 3);
    socket.destroy();

    const [header, first, second] = parts();
    expect(header).toMatch(/^HTTP\/1.0 200 OK\r\n.*boundary=--BoundaryString\r\n\r\n$/s);
    expect(second).toBe(first);
    expect(await sharp(Buffer.from(first, 'latin1')).metadata()).toMatchObject({ format: 'jpeg', width: 236 });
    wda.phone.faults.thaw();
    await stuck;
  });
});
