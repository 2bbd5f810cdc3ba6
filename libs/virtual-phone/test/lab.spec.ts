import { LAB_TRAP_NAMES, PROFILES, tapFloorMs } from '#virtual-phone';
import { until } from '../../../test/support/shell.js';
import { connect } from './wda-client.js';

async function trap(name, options = {}) {
  const wda = await connect(options);
  await wda.open(`lab://${name}`);
  return wda;
}

describe('covers', () => {
  it.each([
    ['tab-bar', 'after_scrolling', false, { view: { id: 'tab-2' } }],
    ['home-strip', 'after_scrolling', true, { view: null, outcome: 'system_gesture' }],
    ['keyboard', 'after_closing_keyboard', false, { view: { role: 'key', label: 'space' } }],
    ['sheet', 'never', false, { view: { id: 'copy-link' } }],
    ['overlay', 'never', false, { view: { key: expect.stringMatching(/\/overlay$/) } }],
    ['hidden-overlay', 'never', true, { view: { key: expect.stringMatching(/\/overlay$/) } }],
    ['pass-through', 'now', false, { view: { id: 'target' } }],
    ['container', 'now', true, { view: { id: 'target' } }],
    ['partly-covered', 'now', true, { view: { id: 'cover' } }],
    ['disabled', 'now', true, { view: { id: 'target' }, outcome: 'disabled' }],
  ])('%s: the reach is %s, WDA says visible is %s', async (name, reach, visible, centreTouch) => {
    const wda = await trap(name);
    expect(wda.item('target').reach).toBe(reach);
    expect([await wda.attribute('target', 'visible'), await wda.attribute('target', 'hittable')]).toEqual([
      visible,
      visible,
    ]);
    await wda.tap('target');
    expect(wda.lastTouch()).toMatchObject(centreTouch);
  });

  it.each(['tab-bar', 'home-strip'])('%s: scrolling frees the row', async (name) => {
    const wda = await trap(name);
    await wda.drag([200, 600], [200, 400]);
    await wda.tap('target');
    expect(wda.lastTouch()).toMatchObject({ view: { id: 'target' }, outcome: 'handled' });
  });

  it('closes the keyboard only by a key that it is given', async () => {
    const wda = await trap('keyboard');
    await expect(wda.post('/wda/keyboard/dismiss')).rejects.toThrow('Did not know how to dismiss');
    await wda.post('/wda/keyboard/dismiss', { keyNames: ['done'] });
    await wda.tap('target');
    expect(wda.item('last-hit').label).toBe('Last hit: target (1)');
  });
});

describe('the truth', () => {
  const moving = ['gliding', 'banner', 'loading'];

  it.each(LAB_TRAP_NAMES.filter((name) => !moving.includes(name)))('of %s is borne out by touches', async (name) => {
    const wda = await trap(name);
    const { items } = wda.phone.truth();
    expect(new Set(items.map(({ key }) => key)).size).toBe(items.length);
    const reachable = items.filter(({ key, control, reach }) => key === control && reach === 'now');
    expect(reachable.length).toBeGreaterThan(0);
    for (const { key, point } of reachable) {
      wda.phone.reset();
      await wda.open(`lab://${name}`);
      await wda.tapAt(point);
      expect(wda.lastTouch().view.key).toBe(key);
    }
  });
});

describe('lists', () => {
  it('moves by the drag when the finger rests, and much further when it flings', async () => {
    const wda = await trap('long-list');
    const top = () => wda.item('row-1').frame.y;
    const start = top();
    await wda.drag([200, 600], [200, 300]);
    expect(start - top()).toBe(290);
    await wda.drag([200, 600], [200, 300], 0);
    expect(wda.lastTouch()).toMatchObject({ kind: 'swipe', velocity: 1500 });
    expect(start - top()).toBeGreaterThan(1200);
  });

  it('gives a recycled row the element id of the row that it replaced', async () => {
    const wda = await trap('recycling');
    const cell = await wda.find('message');
    await wda.drag([200, 800], [200, 200]);
    const title = await wda.post(`/element/${cell}/element`, {
      using: 'class name',
      value: 'XCUIElementTypeStaticText',
    });
    expect(await wda.get(`/element/${title.ELEMENT}/text`)).toBe('Message 15');
  });

  it('only stops a gliding list when it is touched', async () => {
    const wda = await trap('long-list');
    wda.phone.front.top.scroller.glideTo(5000, 600_000);
    await wda.tapAt({ x: 200, y: 400 });
    await wda.tapAt({ x: 200, y: 400 });
    expect(wda.phone.log.touches.map(({ outcome }) => outcome)).toEqual(['stopped_scroll', 'handled']);
    expect(wda.phone.log.ofType('animation_end')).toMatchObject([{ name: 'glide' }]);
  });

  it('scrolls a carousel sideways', async () => {
    const wda = await trap('carousel');
    expect(wda.item('card-4').reach).toBe('after_scrolling');
    await wda.drag([370, 230], [40, 230]);
    await wda.tap('card-4');
    expect(wda.lastTouch().view.id).toBe('card-4');
  });
});

describe('fields', () => {
  it.each([
    ['dropped-keys', 'abcdefghijklm', 60, 'abcdeghijkm'],
    ['dropped-keys', 'abcdefghijklm', 20, 'abcdefghijklm'],
    ['autocorrect', 'teh cat', 60, 'the cat'],
    ['formatted', '5550104477\b', 60, '(555) 010-447'],
    ['secure', 'abc', 60, '•••'],
    ['unicode', '設定👩‍👩‍👧\u007f!', 60, '設定!'],
  ])('%s turns %j at %d keys a second into %j', async (name, text, frequency, value) => {
    const wda = await trap(name);
    await wda.tap('field');
    await wda.type(text, frequency);
    expect(await wda.attribute('field', 'value')).toBe(value);
  });

  it('puts the caret where a tap lands in the text, and shows the placeholder once cleared', async () => {
    const wda = await trap('unicode');
    await wda.tap('field');
    await wda.type('world');
    const { x, y } = wda.item('field').frame;
    await wda.tapAt({ x: x + 15, y: y + 20 });
    await wda.type('hello ');
    expect(wda.item('field').value).toBe('hello world');
    await wda.post(`/element/${(await wda.get('/element/active')).ELEMENT}/clear`);
    expect(await wda.attribute('field', 'value')).toBe('Type anything');
  });
});

describe('other controls', () => {
  it('turns wheels, and moves a slider only by its thumb', async () => {
    const wda = await trap('pickers');
    await wda.post(`/wda/pickerwheel/${await wda.find('month')}/select`, { order: 'next', value: 'June' });
    await wda.post(`/element/${await wda.find('year')}/value`, { value: '2024' });
    const { x, y } = wda.item('volume').point;
    await wda.drag([x + 100, y], [20, y]);
    expect(['month', 'year', 'volume'].map((id) => wda.item(id).value)).toEqual(['June', '2024', '50%']);
    await wda.drag([x, y], [390, y]);
    expect(wda.item('volume').value).toBe('100%');
  });

  it('tells holds and double taps from taps', async () => {
    const wda = await trap('presses');
    await wda.post('/wda/touchAndHold', { ...wda.item('hold').point, duration: 1 });
    await wda.post('/wda/doubleTap', wda.item('double').point);
    expect(wda.phone.log.touches.map(({ kind }) => kind)).toEqual(['long_press', 'double_tap']);
    expect(wda.item('last-hit').label).toBe('Last hit: double tap (2)');
  });

  it('lays out again in landscape', async () => {
    const wda = await trap('landscape');
    await wda.post('/orientation', { orientation: 'LANDSCAPE' });
    expect(await wda.get('/window/size')).toEqual({ width: 852, height: 393 });
    await wda.tap('bottom-right');
    expect(wda.lastTouch()).toMatchObject({ view: { id: 'bottom-right' }, point: { x: 702 } });
  });

  it('ends a finite load', async () => {
    const wda = await trap('loading');
    await until(() => wda.item('result'));
    expect((await wda.tree()).map(({ type }) => type)).not.toContain('ActivityIndicator');
  });
});

describe('on the usb profile', () => {
  it('animates, and with the default settings answers a tap only once the animation has ended', async () => {
    const wda = await connect({ profile: 'usb' });
    await wda.tapAt(wda.item('Lab').point);
    const kinds = wda.phone.log.events.map(({ type }) => type);
    expect(kinds).toEqual(['touch', 'launch', 'animation_end']);
    expect(wda.phone.truth()).toMatchObject({ page: 'menu', moving: false });
  });

  it('has a floor of one touch, its animation and one read', () => {
    expect([tapFloorMs(PROFILES.usb, 0), tapFloorMs(PROFILES.usb, 350)]).toEqual([470 + 120, 304 + 350 + 120]);
  });

  it('blinks the caret', async () => {
    const wda = await trap('keyboard', { profile: 'usb' });
    await until(() => !wda.phone.truth().moving);
    const first = await wda.get('/screenshot');
    await until(async () => (await wda.get('/screenshot')) !== first);
    expect(wda.phone.truth()).toMatchObject({ keyboard: true, moving: false });
  });
});
