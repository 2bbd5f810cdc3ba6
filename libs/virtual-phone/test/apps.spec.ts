import { readFileSync } from 'node:fs';
import { connect, DOWN, finger, move, TRAILHEAD, UP } from './wda-client.js';

async function signUp(wda, email) {
  await wda.open('trailhead://sign-up');
  await wda.tap('name');
  await wda.type(`Ada\n${email}\ncorrect-horse\n`);
  await wda.tap('terms');
  await wda.tap('sign-up');
}

describe('Trailhead', () => {
  it('passes examples/sign-up.json on every fresh launch', async () => {
    const script = JSON.parse(readFileSync('examples/sign-up.json', 'utf8'));
    const wda = await connect();
    for (let launch = 0; launch < 2; launch++) {
      await wda.post('/wda/apps/terminate', { bundleId: script.app });
      await wda.launch(script.app);
      for (const { target, text, expect: wanted } of script.steps) {
        await wda.tap(target.id);
        expect(wda.lastTouch()).toMatchObject({ view: { id: target.id }, outcome: 'handled' });
        if (text) await wda.type(text);
        if (wanted)
          expect(wda.item(wanted.id ?? wanted.text)).toMatchObject({
            reach: 'now',
            ...(wanted.value && { value: wanted.value }),
          });
      }
    }
  });

  it('asks for a missing email address, but accepts a malformed one', async () => {
    const wda = await connect();
    await signUp(wda, '');
    expect(await wda.attribute('error', 'label')).toBe('Enter your email address.');
    await signUp(wda, 'not an address');
    expect(await wda.attribute('greeting', 'label')).toBe('Welcome, Ada');
    expect(wda.phone.log.ofType('keys').at(-2)).toMatchObject({ field: { id: 'email' }, value: 'not an address' });
  });

  it('confirms before it deletes the account', async () => {
    const wda = await connect();
    await signUp(wda, 'ada@example.com');
    await wda.tap('tab-profile');
    await wda.tap('delete-account');
    expect(await wda.get('/wda/alert/buttons')).toEqual(['Cancel', 'Delete']);
    await wda.tap('tab-trails');
    await wda.post('/alert/dismiss');
    expect(wda.phone.truth()).toMatchObject({ page: 'profile', alert: null });
    await wda.tap('delete-account');
    await wda.post('/alert/accept');
    expect(wda.phone.truth().page).toBe('welcome');
  });

  it('has the system ask for the location, once', async () => {
    const wda = await connect();
    await wda.open('trailhead://trails');
    await wda.tap('nearby');
    expect((await wda.get('/wda/activeAppInfo')).bundleId).toBe('com.apple.springboard');
    expect(await wda.get('/alert/text')).toMatch(/^Allow “Trailhead” to use your location\?\n/);
    await wda.post('/alert/accept', { name: 'Don’t Allow' });
    await wda.tap('nearby');
    expect(await wda.attribute('location-status', 'label')).toBe('Location is off for Trailhead');
  });

  it('takes its language and text size from launch arguments, unless it is running', async () => {
    const wda = await connect();
    const german = ['-AppleLanguages', '(de)', '-UIPreferredContentSizeCategoryName', 'UICTContentSizeCategoryXXXL'];
    await wda.launch(TRAILHEAD);
    await wda.launch(TRAILHEAD, german);
    const before = wda.item('create-account');
    expect(before.label).toBe('Create account');
    await wda.post('/wda/apps/terminate', { bundleId: TRAILHEAD });
    await wda.launch(TRAILHEAD, german);
    expect(wda.item('create-account').label).toBe('Konto erstellen');
    expect(wda.item('create-account').frame.height).toBeGreaterThan(before.frame.height);
  });

  it('shares a room between phones', async () => {
    const [first, second] = [await connect(), await connect()];
    await first.open('trailhead://group');
    await first.tap('create-room');
    await second.open('trailhead://group');
    await second.tap('join-code');
    await second.type(await first.attribute('room-code', 'label'));
    await second.tap('join-room');
    expect(await first.attribute('room-size', 'label')).toBe('2 walkers');
    await second.post('/wda/apps/terminate', { bundleId: TRAILHEAD });
    expect(await first.attribute('room-size', 'label')).toBe('1 walker');
  });

  it('draws a map that has no tree, and zooms it with two fingers', async () => {
    const wda = await connect();
    await wda.open('trailhead://map');
    expect((await wda.tree()).filter(({ name }) => name).map(({ type }) => type)).toEqual(['Application']);
    await wda.tapAt(wda.item('Otter Lake').point);
    const spread = (from, to, id) => finger([move(from, 500), DOWN, move(to, 500, 200), UP], id);
    await wda.post('/actions', { actions: [spread(150, 100, 'left'), spread(250, 300, 'right')] });
    expect(wda.item('map-status')).toMatchObject({ label: 'Otter Lake · Zoom 200%', inTree: false });
  });
});

describe('Settings', () => {
  it('opens from the Home screen, searches, toggles only on the switch, and goes back by a swipe', async () => {
    const wda = await connect();
    await wda.tap('Settings');
    await wda.tap('Search');
    await wda.type('text size');
    await wda.tap('DISPLAY_AND_TEXT');
    await wda.tap('Bold Text');
    expect(wda.lastTouch()).toMatchObject({ view: { role: 'cell' }, outcome: 'ignored' });
    await wda.post(`/element/${await wda.find('XCUIElementTypeSwitch', 'class name')}/click`);
    expect(await wda.attribute('Bold Text', 'value')).toBe('1');
    await wda.drag([5, 400], [300, 400]);
    expect(wda.phone.truth().page).toBe('Settings');
  });
});
