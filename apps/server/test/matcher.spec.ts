import fc from 'fast-check';
import { couldEverServe, match } from '../src/sessions/scheduling/matcher.js';

const platform = fc.constantFrom('ios', 'android');
const owner = fc.constantFrom('ada', 'bob');
const DEDICATED = { mode: 'dedicated' };

const fleets = fc
  .array(
    fc.record({
      platform,
      owner,
      kind: fc.constantFrom('physical', 'physical', 'physical', 'virtual'),
      state: fc.constantFrom('ready', 'ready', 'ready', 'leased', 'cleaning', 'offline', 'unhealthy'),
      enrolment: fc.constantFrom(DEDICATED, DEDICATED, DEDICATED, { mode: 'personal', apps: ['a'] }, undefined),
    }),
    { maxLength: 7, size: 'max' },
  )
  .map((devices) =>
    devices.map((device, n) => ({ ...device, id: `d${n}`, ...(!device.enrolment && { state: 'new' }) })),
  );

const selector = fc.oneof(
  fc.constant({}),
  fc.record({ platform }),
  fc.record({ id: fc.constantFrom('d0', 'd1', 'd2') }),
  fc.constant({ kind: 'virtual' }),
);
const selectors = fc.array(selector, { minLength: 1, maxLength: 3 });
const queues = fc
  .array(fc.record({ owner, selectors, apps: fc.constantFrom([], ['a'], ['b']) }), { maxLength: 8, size: 'max' })
  .map((requests) => requests.map((request, n) => ({ ...request, id: `r${n}` })));

const holds = (check) => () => fc.assert(fc.property(fleets, queues, check), { seed: 7, numRuns: 1000 });
const granted = ({ grants }) => grants.map(({ requestId, devices }) => [requestId, ...devices.map(({ id }) => id)]);

/** The rules, stated again apart from the matcher. */
function fits(device, wanted, request, fleet) {
  if (!device.enrolment || Object.entries(wanted).some(([key, value]) => device[key] !== value)) return false;
  if (device.enrolment.mode === 'personal') {
    return Boolean(wanted.id) && device.owner === request.owner && !request.apps.includes('b');
  }
  const isBesideReal = fleet.some(({ kind, enrolment }) => enrolment && kind !== 'virtual');
  return device.kind !== 'virtual' || !isBesideReal || Boolean(wanted.id ?? wanted.kind);
}

/** By trying every assignment. */
function canServe(request, pool, fleet, [wanted, ...rest] = request.selectors) {
  if (!wanted) return true;
  const without = (device) => pool.filter((other) => other !== device);
  return pool.some((device) => fits(device, wanted, request, fleet) && canServe(request, without(device), fleet, rest));
}

const working = (fleet) => fleet.filter(({ state }) => ['ready', 'leased', 'cleaning'].includes(state));

function applied(fleet, queue) {
  const { grants, waits } = match(fleet, queue);
  const taken = grants.flatMap(({ devices }) => devices);
  const after = fleet.map((device) => (taken.includes(device) ? { ...device, state: 'leased' } : device));
  return [after, queue.filter(({ id }) => waits.has(id))];
}

test(
  'a grant is whole, and of free, fitting devices that nobody else gets',
  holds((fleet, queue) => {
    const { grants, waits } = match(fleet, queue);
    const taken = grants.flatMap(({ devices }) => devices);
    expect(new Set(taken).size).toBe(taken.length);
    expect(grants.length + waits.size).toBe(queue.length);
    for (const { requestId, devices } of grants) {
      const request = queue.find(({ id }) => id === requestId);
      const isRight = (device, slot) =>
        device.state === 'ready' && fits(device, request.selectors[slot], request, fleet);
      expect(devices.map(isRight)).toEqual(request.selectors.map(() => true));
    }
  }),
);

test(
  'the first in line is served if any assignment exists, and refused only if none ever could',
  holds((fleet, [request]) => {
    if (!request) return;
    const free = fleet.filter(({ state }) => state === 'ready');
    expect(match(fleet, [request]).grants.length === 1).toBe(canServe(request, free, fleet));
    expect(couldEverServe(request, fleet)).toBe(canServe(request, fleet, fleet));
  }),
);

test(
  'matching again grants nothing more',
  holds((fleet, queue) => {
    expect(match(...applied(fleet, queue)).grants).toEqual([]);
  }),
);

test(
  'a request that nothing can serve now blocks nobody',
  holds((fleet, queue) => {
    const servable = queue.filter((request) => canServe(request, working(fleet), fleet));
    expect(granted(match(fleet, queue))).toEqual(granted(match(fleet, servable)));
  }),
);

test(
  'the oldest request does not starve, however many newer ones keep coming',
  holds((start, [oldest, ...newer]) => {
    if (!oldest || !canServe(oldest, working(start), start)) return;
    let fleet = start;
    let queue = [oldest];
    for (let turn = 0; turn <= start.length; turn++) {
      [fleet, queue] = applied(fleet, [...queue, ...newer.map((request) => ({ ...request, id: request.id + turn }))]);
      if (working(fleet).includes(fleet[turn])) fleet = fleet.with(turn, { ...fleet[turn], state: 'ready' });
    }
    expect(queue).not.toContain(oldest);
  }),
);

test('a place in line counts only those who wait for the same phones', () => {
  const fleet = ['ios', 'android'].map((id) => ({ id, platform: id, state: 'leased', enrolment: DEDICATED }));
  const queue = ['ios', 'ios', 'android', 'ios'].map((platform, id) => ({ id, selectors: [{ platform }], apps: [] }));
  expect([...match(fleet, queue).waits.values()].map(({ position }) => position)).toEqual([1, 2, 1, 3]);
});
