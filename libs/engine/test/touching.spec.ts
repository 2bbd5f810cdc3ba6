import { refOf, startRig, useRig } from './rig.js';

const rig = useRig();

describe('a touch lands on its target', () => {
  it.each(['tab-bar', 'home-strip', 'container', 'partly-covered', 'deep', 'spinner', 'video', 'loading'])(
    'on the trap %s',
    async (trap) => {
      await rig.open(`lab://${trap}`);
      expect(await rig.say('tap', { target: { id: 'target' } })).toContain('Last hit: target (1)');
      expect(rig.taps()).toEqual(['target']);
    },
  );

  it('after closing the keyboard that covers it', async () => {
    await rig.open('lab://keyboard');
    await rig.say('tap', { text: 'Send' });
    expect(rig.taps().filter(Boolean)).toEqual(['target']);
    expect(rig.phone.log.ofType('keys')).toEqual([]);
  });

  it('after a banner has left, though the banner has the same words', async () => {
    await rig.open('lab://container');
    rig.phone.faults.banner({ title: 'Pay now', body: 'Pay now', ms: 600 });
    await rig.say('tap', { text: 'Pay now' });
    expect(rig.taps()).toEqual(['target']);
  });

  it('once a gliding list stands still', async () => {
    await rig.say('open_url', { url: 'lab://gliding', look: false });
    await rig.say('tap', { text: 'Row 50' });
    expect(rig.phone.log.touches.filter(({ kind }) => kind === 'tap')).toMatchObject([
      { view: { id: 'row-50' }, outcome: 'handled' },
    ]);
  });

  it('by an old ref, after each pick has shifted the layout', async () => {
    const listing = await rig.open('lab://shifting');
    for (const fruit of ['Cherry', 'Apple', 'Fig']) await rig.say('tap', { ref: refOf(listing, fruit) });
    expect(rig.taps()).toEqual(['cherry', 'apple', 'fig']);
  });

  it('far down a list, and sideways', async () => {
    await rig.open('lab://long-list');
    await rig.say('tap', { text: 'Row 60' });
    await rig.say('open_url', { url: 'lab://carousel' });
    await rig.say('tap', { text: 'Card 9' });
    expect(rig.taps()).toEqual(['row-60', 'card-9']);
  });

  it('when all but a sliver of its row is under a pinned header', async () => {
    for (const sliver of [2, 5]) {
      await rig.open('lab://long-list');
      const frameOf = (id) => rig.phone.truth().items.find((item) => item.id === id).frame;
      const [row, header] = [frameOf('row-3'), rig.phone.scene().all.find(({ view }) => view.name === 'status').frame];
      rig.phone.front.top.scroller.moveTo(row.y + row.height - sliver - (header.y + header.height));
      await rig.say('tap', { id: 'row-3' });
      expect(rig.taps()).toEqual(['row-3']);
    }
  });

  it('in landscape', async () => {
    await rig.open('lab://landscape');
    await rig.say('rotate', { to: 'landscape_right' });
    await rig.say('tap', { text: 'Bottom right' });
    expect(rig.taps()).toEqual(['bottom-right']);
  });

  it('as a hold or a double tap', async () => {
    await rig.open('lab://presses');
    await rig.say('long_press', { id: 'hold' });
    await rig.say('tap', { id: 'double', count: 2 });
    expect(rig.phone.log.touches.map(({ kind }) => kind)).toEqual(['long_press', 'double_tap']);
  });

  it('among twins, by relation or index', async () => {
    await rig.open('lab://twins');
    await rig.say('tap', { target: { text: 'Delete', rightOf: { text: 'Bread' } } });
    await rig.say('tap', { target: 'Continue', index: 1 });
    expect(rig.phone.log.touches.map(({ view }) => view.key.split('/').at(-1))).toEqual([
      'delete-bread',
      'continue-shipping',
    ]);
  });
});

describe('doubt is an error, and nothing is touched', () => {
  it.each([
    ['twins', { text: 'Delete' }, /^Error ambiguous: 3 elements.*(\ne\d+ button "Delete".*){3}$/],
    ['twins', { text: 'Contineu' }, /^Error not_found: .*Closest:\ne\d+ button "Continue"/],
    ['twins', { ref: 'e999' }, /^Error (stale|not_found)/],
    ['twins', { x: 5000, y: 10 }, /^Error not_actionable: off_screen/],
    ['twins', { text: 'Milk', colour: 'red' }, /^Error bad_params: Unknown key "colour"/],
    ['disabled', { text: 'Submit' }, /^Error not_actionable: disabled/],
    ['sheet', { text: 'Pay now' }, /^Error not_actionable: covered: .*sheet/],
    ['overlay', { text: 'Pay now' }, /^Error not_actionable: covered/],
  ])('%s %j', async (trap, args, answer) => {
    await rig.open(`lab://${trap}`);
    expect(await rig.call('tap', args)).toMatchObject({ isError: true, text: expect.stringMatching(answer) });
    expect(rig.taps()).toEqual([]);
  });

  it('for the ref of a row whose view now shows another', async () => {
    const ref = refOf(await rig.open('lab://recycling'), 'Message 2');
    await rig.say('scroll', { amount: 3 });
    expect((await rig.call('tap', { ref })).code).toBe('stale');
    expect(rig.taps()).toEqual([]);
  });

  it('for a position that shows something else than in the last answer', async () => {
    await rig.open('lab://long-list');
    rig.phone.front.top.scroller.moveTo(300);
    const { text } = await rig.call('tap', { x: '50%', y: '50%' });
    expect(text).toMatch(/^Error stale: .*\nNow:\n/);
    expect(rig.taps()).toEqual([]);
  });

  it('for a position under an alert that no answer has shown', async () => {
    await rig.open('trailhead://trails');
    await rig.say('tap', { id: 'nearby', look: false });
    rig.phone.log.clear();
    expect((await rig.call('tap', { x: '50%', y: '55%' })).code).toBe('stale');
    expect(rig.taps()).toEqual([]);
  });

  it('for a ref that was given before the host restarted', async () => {
    const resumed = await startRig({ restarts: 1 });
    try {
      await resumed.open('lab://container');
      expect((await resumed.call('tap', { ref: 'e2' })).code).toBe('stale');
      expect(resumed.taps()).toEqual([]);
    } finally {
      await resumed.close();
    }
  });

  it('in a dry run, which does not even scroll', async () => {
    await rig.open('lab://long-list');
    expect(await rig.say('tap', { text: 'Row 90', dry_run: true })).toMatch(/^Would tap .*"Row 90"/);
    expect(rig.phone.log.touches).toEqual([]);
  });

  it('unless it is forced', async () => {
    await rig.open('lab://pass-through');
    await rig.say('tap', { id: 'target', force: true });
    expect(rig.taps()).toEqual(['target']);
  });
});

describe('controls', () => {
  it('toggles only when the value differs', async () => {
    await rig.open('lab://disabled');
    expect(await rig.say('toggle', { text: 'I agree', value: 'on' })).toMatch(/~ e\d+ button "Submit"\n/);
    expect(await rig.say('toggle', { text: 'I agree', value: true })).toContain('is on already');
    expect((await rig.call('toggle', { text: 'Submit' })).text).toContain('no_action');
    expect(rig.taps()).toEqual(['enable']);
  });

  it('picks by value, and reports a value that the wheel lacks', async () => {
    await rig.open('lab://pickers');
    await rig.say('pick', { id: 'month', value: 'October' });
    await rig.say('pick', { id: 'year', value: 1999 });
    await rig.say('pick', { id: 'volume', value: '80%' });
    expect(['month', 'year', 'volume'].map(rig.valueOf)).toEqual(['October', '1999', '80%']);
    expect((await rig.call('pick', { id: 'month', value: 'Smarch' })).isError).toBe(true);
  });

  it('answers a system alert, which nothing behind it gets past', async () => {
    await rig.open('trailhead://trails');
    expect(await rig.say('tap', { id: 'nearby' })).toMatch(/alert "Allow/);
    expect((await rig.call('tap', { id: 'trail-1' })).isError).toBe(true);
    expect(await rig.say('alert', { action: 'text' })).toMatch(/button "Don.t Allow"/);
    await rig.say('alert', { action: 'dismiss' });
    expect(rig.taps()).toEqual(['nearby', expect.stringMatching(/Don.t Allow|deny/)]);
    expect((await rig.call('alert', { action: 'accept' })).code).toBe('not_found');
  });

  it('closes a sheet before it goes up a screen', async () => {
    await rig.open('lab://sheet');
    await rig.say('back');
    expect(rig.phone.truth().page).toBe('sheet');
    await rig.say('back');
    expect(rig.phone.truth().page).toBe('menu');
    expect((await rig.call('back')).text).toContain('no_action');
  });
});

describe('scrolling', () => {
  it('finds a row of a lazy list either way, and never flings', async () => {
    await rig.open('lab://recycling');
    expect(await rig.say('scroll', { to: 'target', target: { text: 'Message 45' } })).toContain('"Message 45"');
    await rig.say('scroll', { to: 'target', target: { text: 'Message 4' } });
    const headings = rig.phone.log.touches.map(({ point, to }) => Math.sign(to.y - point.y));
    expect(headings.length).toBeLessThan(14);
    await rig.say('tap', { text: 'Message 4' });
    expect(rig.taps()).toEqual(['message']);
    expect(rig.phone.log.touches.at(-1).view.label ?? rig.phone.log.touches.at(-1).view.key).toMatch(/essage.4$/);
    expect(rig.phone.log.touches.filter(({ velocity }) => velocity > 0)).toEqual([]);
  });

  it('says when it is at an end', async () => {
    await rig.open('trailhead://trails');
    expect(await rig.say('scroll', { direction: 'up' })).toContain('Nothing moved: this is the start.');
    expect(await rig.say('scroll', { to: 'end' })).toContain('Scrolled to the end.');
    expect(rig.phone.truth().items.find(({ id }) => id === 'trail-120').reach).toBe('now');
  });

  it('does not take a ticking clock for movement', async () => {
    await rig.open('lab://video');
    expect(await rig.say('scroll', { to: 'end' })).toContain('Nothing moved');
    expect((await rig.call('scroll', { to: 'end', direction: 'up' })).code).toBe('bad_params');
  });

  it('starts a drag clear of a pinned header', async () => {
    await rig.open('lab://long-list');
    await rig.say('rotate', { to: 'landscape_left' });
    await rig.say('scroll', { amount: 2 });
    await rig.say('scroll', { to: 'start' });
    expect(rig.phone.front.top.scroller.offset).toBe(0);
  });
});
