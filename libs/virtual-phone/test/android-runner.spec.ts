import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, connectRunner, INSTRUMENT, nodesOf, openPort, startRunner, TEST_APK } from './adb-client.js';
import { DOWN, finger, LAB, move, pause, TRAILHEAD, UP } from './wda-client.js';

const open = (android, link) => android.sh(`am start -a android.intent.action.VIEW -d ${link}`);

describe('UiAutomator2 on the virtual Android phone', () => {
  it('listens only while am instrument runs with both APKs installed', async () => {
    const android = await connect();
    await expect(openPort(android.adb, 6790)).rejects.toThrow();
    expect((await android.run(INSTRUMENT)).stdout).toContain('Unable to find instrumentation info');
    await android.install(TEST_APK);
    expect((await android.run(INSTRUMENT)).stdout).toContain('Unable to find instrumentation target package');
    await expect(openPort(android.adb, 7810)).rejects.toThrow();
  });

  it('walks through the example script by resource ids', async () => {
    const android = await connectRunner();
    const script = JSON.parse(readFileSync('examples/sign-up.json', 'utf8'));
    await android.sh(`am start -W -n ${script.app}/.MainActivity`);
    for (const { tool, target, text, expect: wanted } of script.steps) {
      await android.tap(target.id);
      if (tool === 'type_text') await android.post('/keys', { text, replace: true });
      if (target.id === 'password') {
        expect(await android.find('password')).toMatchObject({ text: '•'.repeat(text.length), password: 'true' });
        await android.post('/back');
      }
      if (wanted?.text) expect((await android.source()).map((node) => node.text)).toContain(wanted.text);
    }
    expect(android.phone.log.touches.map(({ view }) => view.id)).toEqual(script.steps.map(({ target }) => target.id));
  });

  it('finds by a UiSelector, whose patterns match whole and whose parts match in any case', async () => {
    const android = await connectRunner();
    await android.sh(`am start -W -n ${TRAILHEAD}/.MainActivity`);
    const count = async (calls) => {
      const search = { strategy: '-android uiautomator', selector: `new UiSelector()${calls}` };
      const { value } = await android.call('POST', '/elements', search);
      return value.error ?? value.length;
    };
    expect(await count('.textContains("AS A GUEST").clickable(true)')).toBe(1);
    expect(await count('.textContains("as a guest").enabled(false)')).toBe(0);
    expect(await count('.resourceId("browse")')).toBe(0);
    expect(await count('.resourceIdMatches(".*/(browse|create-account)")')).toBe(2);
    expect(await count('.textMatches("Browse")')).toBe(0);
    expect(await count('.textMatches("(?is).*\\QWALK, AND\\E.*")')).toBe(1);
    expect(await count('.childSelector(new UiSelector())')).toBe('invalid selector');
    expect(await android.get('/appium/device/info')).toMatchObject({ realDisplaySize: '1080x2340', apiVersion: '34' });
  });

  it('has the default settings, errors and session rules of the real server', async () => {
    const android = await connectRunner();
    await open(android, 'lab://deep');
    expect((await android.find('target')).depth).toBeGreaterThan(50);
    await android.post('/appium/settings', { settings: { snapshotMaxDepth: 50, mjpegScalingFactor: 20, other: 1 } });
    expect(await android.find('target')).toBeUndefined();
    await android.renew();
    expect(await android.get('/appium/settings')).toMatchObject({ snapshotMaxDepth: 70, mjpegScalingFactor: 20 });

    const failure = async (reply) => `${(await reply).status} ${(await reply).value.error}`;
    const act = (...items) => android.call('POST', '/actions', { actions: [finger(items)] });
    expect(await failure(android.raw('GET', '/session/old/source'))).toBe('404 invalid session id');
    expect(await failure(android.call('POST', '/wda/tap', {}))).toBe('404 unknown command');
    expect(await failure(android.call('POST', '/keys', { text: 'a' }))).toBe('404 no such element');
    expect(await failure(android.call('GET', '/alert/text'))).toBe('404 no such alert');
    expect(await failure(act({ type: 'pointerMove', x: 1, y: 1 }, DOWN, UP))).toBe('400 invalid argument');
    expect(await failure(act(move(9, 900), DOWN, UP, DOWN, UP))).toBe('400 invalid argument');
    expect(android.phone.log.touches).toEqual([]);

    await android.call('DELETE', '');
    expect((await android.ended).stdout).toContain('OK (1 test)');
    await expect(openPort(android.adb, 6790)).rejects.toThrow();
  });

  it('shows the keyboard and a heads-up only among all windows, and a prompt in place of the app', async () => {
    const android = await connectRunner();
    const packages = async () =>
      (await android.source()).filter(({ depth }) => depth === 1).map((node) => node.package);
    await open(android, 'trailhead://trails');
    await android.tap('nearby');
    expect(await packages()).toEqual(['com.google.android.permissioncontroller']);
    await android.tap('permission_deny_button');
    expect(android.phone.truth().device.permissions).toEqual({ [TRAILHEAD]: { location: false } });

    await android.tap('search');
    android.phone.faults.banner();
    expect(await packages()).toEqual([TRAILHEAD]);
    await android.post('/appium/settings', { settings: { enableMultiWindows: true } });
    const system = 'com.android.systemui';
    expect(await packages()).toEqual([system, system, 'com.android.inputmethod.latin', TRAILHEAD]);
  });

  it('sets any text, shows a hint as text, and loses what a field with a hint held', async () => {
    const android = await connectRunner();
    await open(android, 'trailhead://sign-up');
    const empty = await android.find('name');
    expect(empty).toMatchObject({ text: empty.hint, 'showing-hint': 'true' });
    await android.tap('name');
    await android.post('/keys', { text: 'first' });
    await android.post('/keys', { text: '$5 %s <"&\n🥾' });
    expect(await android.get('/source')).toContain('text="$5 %s &lt;&quot;&amp;&#10;&#129406;"');
    await android.post(`/element/${(await android.get('/element/active')).ELEMENT}/clear`);
    expect(android.phone.log.ofType('keys').map(({ value }) => value)).toEqual(['first', '$5 %s <"&\n🥾', '']);
  });

  it('tells of a selection but not of a caret, lists apps, and takes no large request', async () => {
    const android = await connectRunner();
    await open(android, 'trailhead://sign-up');
    await android.tap('name');
    await android.post('/keys', { text: 'Ada' });
    const { ELEMENT } = await android.get('/element/active');
    const ask = (...names) => Promise.all(names.map((name) => android.get(`/element/${ELEMENT}/attribute/${name}`)));
    expect(await ask('selection-start', 'selection-end')).toEqual([null, null]);
    await android.post('/appium/device/press_keycode', { keycode: 29, metastate: 0x1000 });
    expect(await ask('selection-start', 'selection-end')).toEqual(['0', '3']);
    expect(await ask('showing-hint')).toMatchObject([{ error: 'unknown command' }]);

    const lab = { packageName: LAB, packageActivity: `${LAB}.MainActivity`, appName: 'Lab' };
    expect(await android.get('/appium/device/apps')).toContainEqual(lab);
    expect((await android.raw('GET', '/appium/device/apps')).value).toContainEqual(lab);

    const socket = await openPort(android.adb, 6790);
    socket.write('POST /session HTTP/1.1\r\nContent-Length: 65537\r\n\r\n');
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413/);
  });

  it('scrolls in pixels, lists only the rows on the screen, and works pickers', async () => {
    const android = await connectRunner();
    await open(android, 'lab://long-list');
    expect(await android.find('row-20')).toBeUndefined();
    await android.post('/actions', { actions: [finger([move(540, 2000), DOWN, move(540, 400, 300), pause(200), UP])] });
    expect(await android.find('row-20')).toBeDefined();
    expect(await android.find('row-1')).toBeUndefined();

    await open(android, 'lab://pickers');
    expect(await android.find('volume')).toMatchObject({ class: 'android.widget.SeekBar', text: '50.0' });
    const { ELEMENT } = await android.post('/element', { strategy: 'id', selector: `${LAB}:id/volume` });
    await android.post(`/element/${ELEMENT}/value`, { text: '80' });
    expect(android.phone.truth().items.find(({ id }) => id === 'volume').value).toBe('80%');
    expect((await android.find('numberpicker_input')).text).toBe('March');
    expect(await android.post('/rotation', { z: 90 })).toBe('ROTATION_90');
    expect((await android.source())[0]).toMatchObject({ rotation: '1', width: '2340', height: '1080' });
  });

  it('hangs behind a healthy status when wedged, dies when crashed, and recovers when started again', async () => {
    const android = await connectRunner();
    android.phone.faults.wedgeRunner();
    const hanging = android.get('/source').catch(() => 'cut');
    expect((await android.raw('GET', '/status')).value.ready).toBe(true);
    expect(await android.run('uiautomator dump')).toMatchObject({ exitCode: 137 });
    expect(await android.sh('logcat -d -b crash')).toContain('already registered!');
    const second = await startRunner(android);
    expect(await hanging).toBe('cut');
    expect((await second.source())[1].package).toBe('com.android.launcher3');

    android.phone.faults.crashRunner();
    expect((await second.ended).stdout).toContain('Process crashed');
    await expect(openPort(android.adb, 6790)).rejects.toThrow();
  });

  it('streams JPEG frames', async () => {
    const android = await connectRunner();
    const socket = await openPort(android.adb, 7810);
    socket.write('GET / HTTP/1.0\r\n\r\n');
    let received = '';
    while (!received.includes('\xff\xd8')) received += (await once(socket, 'data'))[0].toString('latin1');
    expect(received).toMatch(/^HTTP\/1.0 200 OK.*--BoundaryString\r\nContent-type: image\/jpg\r\n/s);
  });
});

const captures = process.env.TAPYARD_CAPTURES;

(captures ? it : it.skip)('shows every Android capture as its screen', async () => {
  const texts = (nodes) => nodes.map(({ text }) => text).filter(Boolean);
  for (const dialect of ['uiautomator', 'appium']) {
    const folder = join(captures, 'android', dialect);
    for (const name of readdirSync(folder).filter((file) => file.endsWith('.xml'))) {
      const capture = readFileSync(join(folder, name), 'utf8');
      const android = await connect({ capture });
      const sized = nodesOf(capture).filter(({ bounds = '' }) => {
        const [left, top, right, bottom] = bounds.match(/-?\d+/g)?.map(Number) ?? [];
        return right > left && bottom > top;
      });
      expect({ name, texts: texts(await android.dump()) }).toEqual({ name, texts: texts(sized) });
    }
  }
});
