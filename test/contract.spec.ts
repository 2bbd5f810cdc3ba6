import { readFileSync } from 'node:fs';
import { readScript } from '#script';
import { checkContract } from '../apps/cli/src/verify/contract.js';
import { Subject } from '../apps/cli/src/verify/subject.js';
import { PATH_NAMES, useRig } from '../libs/engine/test/rig.js';
import { EXAMPLE, SIGN_UP_TOUCHES } from './support/farm.js';

/** What each path says that it cannot do. Everything else must pass. */
const UNSUPPORTED = {
  'bare WDA': ['lists notifications'],
  usbmuxd: ['lists notifications'],
  'Android, resident server': ['writes and reads the clipboard'],
  'Android, no install': ['types any Unicode', 'writes and reads the clipboard'],
};
/** The virtual Settings is short, and upright only. The Lab stands in for it below. */
const NOTHING_TO_TRY = ['scrolls down and returns to the start', 'turns to landscape and back'];

async function check(call) {
  const results = [];
  for await (const result of checkContract(new Subject(call))) results.push(result);
  return results;
}

describe.each(PATH_NAMES)('the driver contract over %s', (path) => {
  const rig = useRig({ path });

  it('holds in Settings', async () => {
    const results = await check(rig.call);
    const names = (outcome) => results.filter((result) => result.outcome === outcome).map(({ name }) => name);
    expect(results.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
    expect(names('unsupported')).toEqual(UNSUPPORTED[path]);
    expect(NOTHING_TO_TRY).toEqual(expect.arrayContaining(names('skipped')));
    expect(rig.phone.log.ofType('keys').map(({ value }) => value)).toContain('$HOME & 100%s; (x)');
    expect(rig.phone.log.touches.filter(({ view }) => view?.role === 'switch')).toEqual([]);
  });

  it('holds for scrolling, turning, holding, picking and alerts', async () => {
    await rig.open('lab://recycling');
    await rig.say('scroll', { to: 'target', target: { text: 'Message 30' } });
    await rig.say('tap', { text: 'Message 30' });
    expect(rig.phone.log.touches.at(-1).view.key).toMatch(/message-30$/);

    await rig.open('lab://landscape');
    await rig.say('rotate', { to: 'landscape_left' });
    await rig.say('tap', { id: 'bottom-right' });
    expect([rig.phone.truth().orientation, rig.taps()]).toEqual(['landscape_left', ['bottom-right']]);
    await rig.say('rotate', { to: 'portrait' });

    await rig.open('lab://presses');
    await rig.say('long_press', { id: 'hold' });
    expect(rig.phone.log.touches).toMatchObject([{ kind: 'long_press', view: { id: 'hold' } }]);

    await rig.open('lab://pickers');
    await rig.say('pick', { id: 'year', value: '1997' });
    await rig.say('pick', { id: 'volume', value: '20%' });
    expect(['year', 'volume'].map(rig.valueOf)).toEqual(['1997', '20%']);

    expect((await rig.open('trailhead://trails')).match(/ tab /g)).toHaveLength(4);
    await rig.say('tap', { id: 'nearby' });
    await rig.say('alert', { action: 'dismiss' });
    expect(rig.taps()).toEqual(['nearby', expect.stringMatching(/Don.t allow|deny/i)]);
  });

  it('lets the example pass', async () => {
    const { script } = await readScript(EXAMPLE, readFileSync(EXAMPLE));
    const call = { signal: new AbortController().signal, report() {} };
    expect(await rig.engine.replay(script, call, () => {})).toEqual({ verdict: 'passed' });
    expect(rig.taps().filter(Boolean)).toEqual(SIGN_UP_TOUCHES);
  });
});

describe('the contract itself', () => {
  const rig = useRig();

  it('fails a phone whose taps and keys go nowhere', async () => {
    const results = await check((tool, args) => {
      return ['tap', 'type_text'].includes(tool) ? rig.call('wait', { seconds: 0 }) : rig.call(tool, args);
    });
    expect(results.filter(({ outcome }) => outcome === 'failed')).toMatchObject([
      { name: 'taps a row, and goes back', detail: 'The tap opened no page.' },
      { name: expect.stringMatching(/^types, replaces/) },
      { name: 'types any Unicode' },
    ]);
  });
});
