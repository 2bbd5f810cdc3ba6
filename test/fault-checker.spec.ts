import { violationsIn } from './faults/checker.js';

/** A session and then a run on one phone. The run's script was cut short, and run again under a second lease. */
function soundHistory() {
  return {
    sessions: [{ id: 's', state: 'active', asked: 1, devices: ['p'] }],
    runs: [{ id: 'r', state: 'finished', hasReport: true, verdicts: [{ state: 'infra' }, { state: 'passed' }] }],
    devices: [{ id: 'p', state: 'ready', takesTaps: true }],
    leases: [
      { holder: 's', deviceId: 'p', epoch: 1, startedAt: 10, releasedAt: 20 },
      { holder: 'r', deviceId: 'p', epoch: 2, startedAt: 20, releasedAt: 30 },
      { holder: 'r', deviceId: 'p', epoch: 3, startedAt: 31, releasedAt: 40 },
    ],
    taps: [
      { x: 1, y: 1, holder: 's', told: 'done' },
      { x: 2, y: 1, holder: 's', told: 'not done' },
      { x: 3, y: 1, holder: 's', told: 'unknown' },
      { x: 4, y: 1, holder: 'r', told: 'done' },
    ],
    touches: [touch(1, 15), touch(4, 25), touch(4, 35)],
  };
}

const touch = (x, at) => ({ x: x + 0.1, y: 1, deviceId: 'p', at });

test('a sound history has no violation', () => {
  expect(violationsIn(soundHistory())).toEqual([]);
});

test.each([
  ['Two owners', ({ leases }) => (leases[1].startedAt = 19)],
  ['Sent twice', ({ touches }) => touches.push(touch(1, 16))],
  ['Sent twice', ({ touches }) => touches.push(touch(4, 36))],
  ['Outside its lease', ({ touches }) => touches.push(touch(3, 21))],
  ['Outside its lease', ({ touches }) => touches.push(touch(9, 15))],
  ['False success', ({ touches }) => touches.shift()],
  ['False failure', ({ touches }) => touches.push(touch(2, 16))],
  ['Lost request', ({ sessions }) => sessions.push({ id: 'forgotten', state: 'queued' })],
  ['Lost request', ({ runs }) => (runs[0].hasReport = false)],
  ['Partial grant', ({ sessions }) => (sessions[0].asked = 2)],
  ['The app was blamed', ({ runs }) => (runs[0].verdicts[0].state = 'failed')],
  ['Stuck phone', ({ devices }) => (devices[0].state = 'cleaning')],
  ['Stuck phone', ({ devices }) => (devices[0].takesTaps = false)],
  ['Stuck phone', ({ leases }) => (leases[2].releasedAt = null)],
])('the checker finds: %s', (kind, plant) => {
  const history = soundHistory();
  plant(history);
  expect(violationsIn(history)).toEqual([expect.stringMatching(new RegExp(`^${kind}:`))]);
});
