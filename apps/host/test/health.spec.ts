import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ToolError } from '#contract';
import { DeviceFault } from '#engine';
import { FaultWatch } from '../src/devices/fault-watch.js';
import { readHealthRules } from '../src/devices/health-rules.js';
import { Quarantine } from '../src/devices/quarantine.js';
import { Rest } from '../src/devices/rest.js';

const MINUTE = 60_000;
const CABLE = { reason: 'It was disconnected during a session.' };
const silentUnder = (suspect) => ({ reason: 'It stopped answering during a session.', suspect });
let dataDir;

const open = () => new Quarantine({ dataDir, serial: 'phone', firstMs: MINUTE, say() {} });
const minutesLeft = (quarantine) => Math.round(quarantine.report.quarantine.retryInMs / MINUTE);

async function after(...faults) {
  const quarantine = open();
  for (const [index, fault] of faults.entries()) await quarantine.noteLease(`lease-${index}`, fault);
  return quarantine;
}

beforeEach(() => (dataDir = mkdtempSync(join(tmpdir(), 'tapyard-health-'))));
afterEach(() => rmSync(dataDir, { recursive: true }));

test.each([
  ['three faults in a row', [CABLE, CABLE, CABLE], true],
  ['faults with a good lease between', [CABLE, CABLE, undefined, CABLE, CABLE], false],
  ['one app that hangs again and again', Array(9).fill(silentUnder('app')), false],
  ['silence under one app in ten sessions in a row', Array(10).fill(silentUnder('app')), true],
  ['silence under three different apps', ['a', 'b', 'c'].map(silentUnder), true],
])('quarantine after %s: %#', async (_, faults, isOn) => {
  expect((await after(...faults)).isOn).toBe(isOn);
});

test('a quarantine outlasts the host, doubles up to half an hour, and returns with one more fault', async () => {
  await after(CABLE, CABLE, CABLE);
  const quarantine = open();
  const waits = [minutesLeft(quarantine)];
  await quarantine.noteTest(true);
  expect(quarantine.isOn).toBe(false);
  await quarantine.noteLease('next', CABLE);
  for (let round = 0; round < 6; round++) {
    waits.push(minutesLeft(quarantine));
    await quarantine.noteTest(false);
  }
  expect(waits).toEqual([1, 2, 4, 8, 16, 30, 30]);
});

test.each([
  [new ToolError('not_answering', 'The app is frozen.'), undefined],
  [new ToolError('not_actionable', 'The build is bad.'), undefined],
  [new DeviceFault('locked', 'It is locked.'), undefined],
  [new DeviceFault('not_answering', 'It is silent.'), silentUnder('app')],
  [new DeviceFault('not_connected', 'No cable.'), { reason: expect.stringContaining('was lost') }],
])('what is held against a phone when %s', async (error, fault) => {
  const watch = new FaultWatch({ launch: () => Promise.reject(error) });
  await expect(watch.driver.launch('app')).rejects.toBe(error);
  expect(watch.fault).toEqual(fault);
});

test('a phone rests from one limit until it is well past it', () => {
  const rest = new Rest(readHealthRules({}));
  const restsAt = (percent, celsius) => {
    rest.note({ battery: { percent, celsius, charging: true } });
    return rest.reason !== undefined;
  };
  expect([10, 9, 15, 19, 20, 12].map((percent) => restsAt(percent, 30))).toEqual([
    false,
    true,
    true,
    true,
    false,
    false,
  ]);
  expect([44, 45, 41, 40, 44].map((celsius) => restsAt(80, celsius))).toEqual([false, true, true, false, false]);
  expect(restsAt(80, 6553)).toBe(false);
  expect(rest.report.battery).toBeUndefined();
  expect(() => readHealthRules({ TAPYARD_MIN_BATTERY_PERCENT: 'low' })).toThrow('from 0 to 70');
});
