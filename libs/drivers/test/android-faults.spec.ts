import { describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { DeviceFault } from '#engine';
import { until } from '../../../test/support/shell.js';
import { BOTH_PATHS, commandsOf, LAB, tapsOf, withPhone } from './android-rig.js';

const TARGET = { target: { id: 'target' } };
const failureOf = (work) =>
  work.then(
    () => undefined,
    (error) => error,
  );

/** A lease that is under way, on a page with one button. */
function inLease(options, use) {
  return withPhone(options, async (rig) => {
    expect(await rig.call('open_url', { url: 'lab://deep' })).toContain('Deep button');
    await use(rig);
  });
}

// These mostly wait for a time limit to pass, so they wait together.
describe('an Android phone at fault', () => {
  it.concurrent('replaces a server whose /status is healthy while commands hang, within one read', () =>
    inLease({}, async ({ phone, driver, call }) => {
      phone.faults.wedgeRunner();
      expect((await driver.readScreen()).app.id).toBe(LAB);
      await call('tap', TARGET);
      expect(tapsOf(phone)).toEqual(['target']);
      expect(commandsOf(phone, 'am', 'instrument')).toHaveLength(2);
    }),
  );

  it.concurrent('replaces it in a full probe, and not in a light one', () =>
    inLease({}, async ({ phone, device }) => {
      phone.faults.wedgeRunner();
      await device.probe('light');
      expect(phone.faults.runner).toBe('wedged');
      expect(await device.probe('full')).toEqual({ healthy: true });
      expect(phone.faults.runner).toBe('healthy');
    }),
  );

  it.concurrent('does not repeat a key that a wedged server took', () =>
    inLease({}, async ({ phone, driver }) => {
      phone.faults.wedgeRunner();
      await expect(driver.press('volumeUp')).rejects.toThrow('may have happened');
      await driver.press('volumeDown');
      expect(phone.log.ofType('button').map(({ name }) => name)).toEqual(['volumeDown']);
    }),
  );

  it.concurrent.each(BOTH_PATHS)('blames a frozen app and not the phone, and closes it (%s)', (_, noInstall) =>
    inLease({ noInstall }, async ({ phone, driver, call }) => {
      phone.faults.freeze();
      const failure = await failureOf(driver.readScreen());
      expect(failure).toMatchObject({ code: 'not_answering' });
      expect(failure).not.toBeInstanceOf(DeviceFault);
      expect(await call('close_app', { app: LAB })).toMatch(/^Closed/);
      expect(phone.running(LAB)).toBeUndefined();
    }),
  );

  it.concurrent('never takes an earlier tree for a dump that failed with exit 0', () =>
    inLease({ noInstall: true }, async ({ driver, quirks }) => {
      quirks.set({ dumpFails: true });
      await expect(driver.readScreen()).rejects.toMatchObject({ code: 'not_answering' });
      quirks.set({ dumpFails: false });
      expect((await driver.readScreen()).title).toBe('60 levels deep');
    }),
  );

  it.concurrent.each(['unauthorized', 'offline'])('gives the remedy for a phone that is %s, until it is not', (state) =>
    withPhone({ state, noInstall: true }, async ({ device, quirks }) => {
      expect(await device.probe('light')).toEqual({ healthy: false, reason: expect.stringContaining(`(${state})`) });
      quirks.set({ state: 'device' });
      await until(async () => (await device.probe('light')).healthy);
      expect(device.facts.kind).toBe('virtual');
    }),
  );

  it.concurrent.each(BOTH_PATHS)(
    'says that a touch whose answer was lost may have happened, and sends it once (%s)',
    (_, noInstall) =>
      inLease({ noInstall }, async ({ phone, call }) => {
        phone.faults.loseReply();
        expect(await call('tap', TARGET)).toContain('may have happened');
        expect(await call('look')).toContain('Last hit: target (1)');
        expect(tapsOf(phone)).toEqual(['target']);
      }),
  );

  it.concurrent.each(BOTH_PATHS)('works again once the cable is back (%s)', (_, noInstall) =>
    inLease({ noInstall }, async ({ phone, call, device, driver }) => {
      phone.faults.unplug();
      await until(async () => !(await device.probe('light')).healthy);
      await expect(driver.press('back')).rejects.toMatchObject({ code: 'not_connected' });
      phone.faults.replug();
      await call('tap', TARGET);
      expect(tapsOf(phone)).toEqual(['target']);
    }),
  );

  it.concurrent.each(BOTH_PATHS)('works again after a reboot (%s)', (_, noInstall) =>
    inLease({ noInstall }, async ({ phone, call }) => {
      phone.faults.reboot();
      await until(() => !phone.faults.unplugged);
      await call('open_app', { app: LAB });
      expect(phone.truth()).toMatchObject({ app: LAB, page: 'menu', locked: false });
    }),
  );

  it.concurrent.each(BOTH_PATHS)('reports a lock, puts away a plain one and tries no passcode (%s)', (_, noInstall) =>
    inLease({ noInstall }, async ({ phone, driver, device }) => {
      phone.faults.lock();
      const failure = await failureOf(driver.readScreen());
      expect(failure).toBeInstanceOf(DeviceFault);
      expect(failure.code).toBe('locked');
      expect(await driver.unlock()).toBe(true);

      phone.device.set('passcode', '1234');
      phone.faults.lock();
      expect(await device.probe('full')).toEqual({ healthy: false, reason: expect.stringContaining('locked') });
      await expect(driver.readScreen()).rejects.toMatchObject({ code: 'locked' });
      expect([phone.locked, phone.log.ofType('passcode'), phone.log.ofType('keys')]).toEqual([true, [], []]);
    }),
  );
});

describe('the resident server', () => {
  it('is started again after a crash, by the next command', () =>
    inLease({}, async ({ phone, call }) => {
      phone.faults.crashRunner();
      await call('tap', TARGET);
      expect(tapsOf(phone)).toEqual(['target']);
    }));

  it('is done without when it ends as soon as it starts', () =>
    withPhone({}, async ({ phone, call, said }) => {
      phone.faults.runnerStarted = () => queueMicrotask(() => phone.faults.crashRunner());
      await call('tap', { target: { text: 'Lab' } });
      expect(phone.truth().app).toBe(LAB);
      expect(said).toEqual([expect.stringContaining('no-install path')]);
      expect(commandsOf(phone, 'am', 'instrument')).toHaveLength(1);
    }));

  it('gets a new session when another client took the old one', () =>
    inLease({}, async ({ phone, driver, device }) => {
      const socket = await device.system.link.open('tcp:6790');
      const body = '{"capabilities":{"firstMatch":[{}],"alwaysMatch":{}}}';
      const request = `POST /session HTTP/1.1\r\nHost: phone\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
      await socket.writable.getWriter().write(Buffer.from(request));
      await socket.readable.getReader().read();
      phone.log.clear();
      await driver.press('volumeUp');
      expect(phone.log.ofType('button')).toHaveLength(1);
      expect(phone.log.requests.map(({ path }) => path)).toContain('/appium/settings');
      expect(commandsOf(phone, 'am', 'instrument')).toEqual([]);
    }));
});

describe('the no-install path', () => {
  it('gives a blind screen when a dump exits with 0 because the screen never stands still', () =>
    inLease({ noInstall: true }, async ({ driver }) => {
      await driver.openUrl('lab://spinner');
      expect(await driver.readScreen()).toMatchObject({ app: { id: LAB }, elements: [], blind: { reason: 'empty' } });
    }));

  it('finds the picture behind a warning', () =>
    withPhone({ noInstall: true, screencapWarning: true }, async ({ driver }) => {
      expect(await sharp(await driver.screenshot()).metadata()).toMatchObject({
        format: 'png',
        width: 1080,
        height: 2340,
      });
    }));
});

it('never crosses two phones', () =>
  inLease({}, (first) =>
    inLease({}, async (second) => {
      const write = async ({ call }, text) => {
        await call('open_url', { url: 'lab://unicode' });
        await call('type_text', { target: { id: 'field' }, text });
      };
      await Promise.all([write(first, 'first'), write(second, 'second')]);
      expect([first.phone.focus.text, second.phone.focus.text]).toEqual(['first', 'second']);
      expect([tapsOf(first.phone), tapsOf(second.phone)]).toEqual([['field'], ['field']]);
    }),
  ));
