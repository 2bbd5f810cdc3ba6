import fc from 'fast-check';
import { deviceSelectorSchema, fitsSelector, LIMITS } from '#contract';
import { couldEverServe, match, OVERDUE_MS, wouldLose } from '../src/sessions/scheduling/matcher.js';
import { Pools } from '../src/sessions/scheduling/pools.js';
import { refusalOf } from '../src/sessions/scheduling/refusals.js';
import { Survey } from '../src/sessions/scheduling/survey.js';

const NOW = 100 * OVERDUE_MS;
const PROJECTS = ['red', 'green', 'blue'];
const DEDICATED = { mode: 'dedicated' };

function device(id, more) {
  return { id, name: id, platform: 'ios', kind: 'physical', tags: [], state: 'ready', enrolment: DEDICATED, ...more };
}

function request(id, more) {
  return {
    id,
    projectId: 'red',
    owner: 'ada',
    runId: null,
    selectors: [{}],
    apps: [],
    priority: 0,
    askedAt: NOW,
    ...more,
  };
}

function boardOf(devices, queue, limits = {}) {
  const share = (projectId) => ({ limit: limits[projectId] ?? null, maxPriority: 0, servedAt: 0, rescuedAt: 0 });
  return {
    now: NOW,
    devices,
    queue,
    pools: new Pools(devices),
    holders: new Map(devices.filter(({ holder }) => holder).map(({ id, holder }) => [id, holder])),
    shares: new Map(PROJECTS.map((projectId) => [projectId, share(projectId)])),
  };
}

const platform = fc.constantFrom('ios', 'android');
const owner = fc.constantFrom('ada', 'bob');
const project = fc.constantFrom(...PROJECTS);
const seldom = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, value);

const fleets = fc
  .array(
    fc.record({
      platform,
      owner,
      kind: fc.constantFrom('physical', 'physical', 'physical', 'virtual'),
      state: fc.constantFrom('ready', 'ready', 'ready', 'ready', 'offline', 'quarantined'),
      enrolment: fc.constantFrom(DEDICATED, DEDICATED, DEDICATED, { mode: 'personal', apps: ['a'] }, undefined),
      holder: seldom(project),
      reservedFor: seldom(project),
    }),
    { maxLength: 7, size: 'max' },
  )
  .map((devices) =>
    devices.map((facts, n) => device(`d${n}`, { ...facts, ...(!facts.enrolment && { state: 'new' }) })),
  );

const selector = fc.oneof(
  fc.constant({}),
  fc.record({ platform }),
  fc.record({ id: fc.constantFrom('d0', 'd1', 'd2') }),
  fc.constant({ kind: 'virtual' }),
);
const queuesOf = (maxLength) =>
  fc
    .array(
      fc.record({
        owner,
        projectId: project,
        priority: fc.constantFrom(0, 0, 1),
        selectors: fc.array(selector, { minLength: 1, maxLength }),
        apps: fc.constantFrom([], ['a'], ['b']),
        avoid: fc.constantFrom([], [], ['d1']),
      }),
      { minLength: 1, maxLength: 8, size: 'max' },
    )
    .map((requests) => requests.map((facts, n) => request(`r${n}`, { ...facts, askedAt: NOW - 100 + n })));
const limits = fc.record({ red: seldom(fc.nat(3)), green: seldom(fc.nat(3)) });
const boardsOf = (phones) => fc.tuple(fleets, queuesOf(phones), limits).map((parts) => boardOf(...parts));

const holds = (arbitrary, check) =>
  fc.assert(fc.property(arbitrary, check), { seed: 7, numRuns: 300, endOnFailure: true });
const granted = ({ grants }) => grants.map(({ request, devices }) => [request.id, ...devices.map(({ id }) => id)]);

// The rules, stated again apart from the matcher.

function fits(phone, wanted, asker, { devices }) {
  if (!phone.enrolment || Object.entries(wanted).some(([key, value]) => phone[key] !== value)) return false;
  if (asker.avoid.includes(phone.id) || (phone.reservedFor ?? asker.projectId) !== asker.projectId) return false;
  if (phone.enrolment.mode === 'personal') {
    return Boolean(wanted.id) && phone.owner === asker.owner && !asker.apps.includes('b');
  }
  const isBesideReal = devices.some(({ kind, enrolment }) => enrolment && kind !== 'virtual');
  return phone.kind !== 'virtual' || !isBesideReal || Boolean(wanted.id ?? wanted.kind);
}

/** By trying every assignment. */
function canSeat(asker, pool, board, [wanted, ...rest] = asker.selectors) {
  if (!wanted) return true;
  const without = (phone) => pool.filter((other) => other !== phone);
  return pool.some((phone) => fits(phone, wanted, asker, board) && canSeat(asker, without(phone), board, rest));
}

const limitOf = (board, { projectId }) => board.shares.get(projectId).limit ?? Infinity;
const heldBy = (board, { projectId }) => [...board.holders.values()].filter((holder) => holder === projectId).length;
const hasRoom = (board, asker) => heldBy(board, asker) + asker.selectors.length <= limitOf(board, asker);
const canServe = (asker, pool, board) => asker.selectors.length <= limitOf(board, asker) && canSeat(asker, pool, board);
const working = (board) => board.devices.filter(({ state }) => state === 'ready');
const free = (board) => working(board).filter(({ id }) => !board.holders.has(id));

/** The board once a plan is stored. */
function applied(board, { grants }) {
  const [holders, shares] = [new Map(board.holders), new Map(board.shares)];
  for (const { request, devices, isOverdue } of grants) {
    for (const { id } of devices) holders.set(id, request.projectId);
    const turn = { servedAt: board.now, ...(isOverdue && { rescuedAt: board.now }) };
    shares.set(request.projectId, { ...shares.get(request.projectId), ...turn });
  }
  const queue = board.queue.filter((waiting) => !grants.some(({ request }) => request === waiting));
  return { ...board, holders, shares, queue };
}

function released(board, { id }, laterMs) {
  return { ...board, now: board.now + laterMs, holders: new Map([...board.holders].filter(([held]) => held !== id)) };
}

function grantsAllOrNone(matcher) {
  holds(boardsOf(3), (board) => {
    const plan = matcher(board);
    const taken = plan.grants.flatMap(({ devices }) => devices);
    expect(new Set(taken).size).toBe(taken.length);
    for (const { request, devices } of plan.grants) {
      const isRight = (phone, slot) =>
        free(board).includes(phone) && fits(phone, request.selectors[slot], request, board);
      expect(devices.map(isRight)).toEqual(request.selectors.map(() => true));
      expect(heldBy(applied(board, plan), request)).toBeLessThanOrEqual(limitOf(board, request));
    }
  });
}

/** Each project has a long backlog, and all of the first one's is older than the rest. */
function sharesFairly(matcher) {
  const farms = fc.record({
    phones: fc.integer({ min: 1, max: 7 }),
    ends: fc.array(fc.nat(), { minLength: 12, maxLength: 12 }),
  });
  holds(farms, ({ phones, ends }) => {
    const devices = Array.from({ length: phones }, (_, n) => device(`d${n}`, { holder: 'red' }));
    const backlog = PROJECTS.flatMap((projectId) => ends.map(() => projectId));
    let board = boardOf(
      devices,
      backlog.map((projectId, n) => request(n, { projectId, askedAt: NOW - 100 + n })),
    );
    const served = [];
    for (const end of ends) {
      board = released(board, devices[end % phones], 1);
      const plan = matcher(board);
      const [{ request: winner }] = plan.grants;
      expect(heldBy(board, winner)).toBe(Math.min(...PROJECTS.map((projectId) => heldBy(board, { projectId }))));
      expect(winner).toBe(board.queue.find(({ projectId }) => projectId === winner.projectId));
      served.push(winner.projectId);
      board = applied(board, plan);
    }
    if (phones === 1) expect(served).toEqual(ends.map((_, turn) => PROJECTS[turn % PROJECTS.length]));
  });
}

/** The phones' sessions end one after another, while requests of the highest priority never stop coming. */
function starvesNobody(matcher) {
  holds(boardsOf(3), (start) => {
    const victim = start.queue.find((asker) => canServe(asker, working(start), start));
    if (!victim) return;
    let board = { ...start, queue: [victim] };
    const rounds = 4;
    for (let turn = 0; turn < rounds * start.devices.length && board.queue.includes(victim); turn++) {
      const flood = start.queue.map((asker) => ({ ...asker, priority: 10, askedAt: board.now }));
      board = { ...board, queue: [...board.queue, ...flood] };
      board = released(applied(board, matcher(board)), start.devices[turn % start.devices.length], OVERDUE_MS);
    }
    expect(board.queue).not.toContain(victim);
  });
}

const firstPhoneOnly = (asker) => ({ ...asker, selectors: asker.selectors.slice(0, 1) });
/** Matches a changed queue, and answers with the true requests. */
const distorting = (change) => (board) => {
  const { grants } = match({ ...board, queue: board.queue.map(change) });
  return {
    grants: grants.map((grant) => ({ ...grant, request: board.queue.find(({ id }) => id === grant.request.id) })),
  };
};

describe.each([
  ['a grant is whole, of free and fitting phones, and within the limit', grantsAllOrNone, distorting(firstPhoneOnly)],
  [
    'a phone goes to the project that holds fewest',
    sharesFairly,
    distorting((asker) => ({ ...asker, projectId: 'red' })),
  ],
  ['nobody starves', starvesNobody, (board) => match({ ...board, now: NOW })],
])('%s', (_name, property, faultyMatcher) => {
  test('holds', () => property(match));
  test('fails on a planted fault', () => expect(() => property(faultyMatcher)).toThrow(/Property failed/));
});

test('a lone request is served if any assignment exists, and refused only if none ever could', () => {
  holds(boardsOf(3), (board) => {
    const [asker] = board.queue;
    const isServed = match({ ...board, queue: [asker] }).grants.length === 1;
    expect(isServed).toBe(hasRoom(board, asker) && canServe(asker, free(board), board));
    expect(couldEverServe(board, asker)).toBe(canServe(asker, board.devices, board));
  });
});

test('a request that nothing can serve now blocks nobody', () => {
  holds(boardsOf(3), (board) => {
    const queue = board.queue.filter((asker) => canServe(asker, working(board), board));
    expect(granted(match(board))).toEqual(granted(match({ ...board, queue })));
  });
});

test('among requests for one phone, none waits for a phone that stays free or goes to a lower priority', () => {
  holds(boardsOf(1), (board) => {
    const plan = match(board);
    const after = applied(board, plan);
    for (const asker of after.queue.filter((waiting) => hasRoom(after, waiting))) {
      const outranked = plan.grants.filter(({ request }) => request.priority < asker.priority);
      expect(canSeat(asker, [...free(after), ...outranked.flatMap(({ devices }) => devices)], board)).toBe(false);
    }
  });
});

test('every request is either granted or told its place and reason', () => {
  holds(boardsOf(3), (board) => {
    const survey = new Survey(board);
    const told = board.queue.filter(({ id }) => survey.standingOf(id));
    expect(told).toEqual(applied(board, survey.plan).queue);
    for (const { id } of told) expect(survey.standingOf(id).reason).toMatch(/^(?!.*: \.)\w.{15}/);
  });
});

test('only the first who waits for a pair keeps a phone idle', () => {
  const fleet = [device('iphone', { holder: 'red' }), ...['a', 'b'].map((id) => device(id, { platform: 'android' }))];
  const selectors = [{ platform: 'ios' }, { platform: 'android' }];
  const queue = [
    request('pair', { selectors }),
    request('second pair', { selectors }),
    request('single'),
    request('late'),
  ];
  expect(granted(match(boardOf(fleet, queue)))).toEqual([['single', 'b']]);
});

test('an overdue backlog passes a higher priority once, not every time', () => {
  const backlog = ['old', 'older too'].map((id) => request(id, { askedAt: NOW - 2 * OVERDUE_MS }));
  const board = boardOf([device('d')], [...backlog, request('urgent', { priority: 1 })]);
  expect(granted(match(board))).toEqual([['old', 'd']]);
  expect(granted(match(released(applied(board, match(board)), { id: 'd' }, 1)))).toEqual([['urgent', 'd']]);
});

test('a place in line counts only those who come first for the same phones', () => {
  const fleet = ['ios', 'android'].map((id) => device(id, { platform: id, holder: 'blue' }));
  const asking = (platform, id, more) => request(id, { selectors: [{ platform }], askedAt: NOW - 10 + id, ...more });
  const queue = [asking('ios', 0), asking('ios', 1), asking('android', 2), asking('ios', 3, { projectId: 'green' })];
  const survey = new Survey(boardOf(fleet, [...queue, asking('ios', 4, { priority: 1, projectId: 'blue' })]));
  expect([0, 1, 2, 3, 4].map((id) => survey.standingOf(id).position)).toEqual([2, 4, 1, 3, 1]);
});

test.each([
  ['nobody', undefined, false],
  ['its own other lane', { runId: 'run' }, false],
  ['a later run of its project', { runId: 'other' }, false],
  ['a lower priority', { priority: -1 }, false],
  ['a request for another phone', { selectors: [{ id: 'away' }] }, false],
  ['a person or an agent', {}, true],
  ['a run of a higher priority', { runId: 'other', priority: 1 }, true],
  ['a run of a project whose turn it is', { runId: 'other', projectId: 'green' }, true],
])('with %s waiting, a run gives its phone up: %j, %s', (_who, rival, isLost) => {
  const fleet = [device('d', { holder: 'red' }), device('away', { state: 'offline' })];
  const board = boardOf(fleet, rival ? [request('rival', { ...rival, askedAt: NOW - 1 })] : []);
  expect(wouldLose(board, request('holder', { runId: 'run', askedAt: NOW - 2 }), 'd')).toBe(isLost);
});

test.each([
  [{ os: '17' }, ['17', '17.0.3', '17.10']],
  [{ os: '17.4+' }, ['17.10', '18.1']],
  [{ os: '9-17.0' }, ['9', '16.7', '17', '17.0.3']],
  [{ os: '>16 <=17' }, ['17', '17.0.3', '17.10']],
  [{ os: '<17' }, ['9', '16.7']],
])('%j selects %j', (asked, versions) => {
  const all = ['9', '16.7', '17', '17.0.3', '17.10', '18.1', 'Baklava', undefined];
  const selector = deviceSelectorSchema.parse(asked);
  expect(all.filter((osVersion) => fitsSelector(device('d', { osVersion }), selector))).toEqual(versions);
});

test.each([
  ['pixel 8', ['Pixel 8']],
  ['Pixel*', ['Pixel 8', 'Pixel 8 Pro']],
  ['*8*o', ['Pixel 8 Pro']],
  ['Pixel 8*8', []],
  ['iPhone15.2', []],
])('the model %j selects %j', (model, models) => {
  const all = ['Pixel 8', 'Pixel 8 Pro', 'iPhone15,2', undefined];
  expect(all.filter((has) => fitsSelector(device('d', { model: has }), { model }))).toEqual(models);
});

test('a refusal ranks the nearest phones, and says how each differs', () => {
  const fleet = [
    device('pixel', { platform: 'android', osVersion: '18', tags: ['sim'] }),
    device('old', { osVersion: '15.8', tags: ['sim'] }),
    device('plain', { osVersion: '17.5' }),
    device('near', { osVersion: '17.5', tags: ['sim'] }),
    device('theirs', { osVersion: '18.1', tags: ['sim'], reservedFor: 'blue' }),
  ];
  const asker = request('r', { selectors: [{ platform: 'ios', os: '18+', tags: ['sim'] }] });
  const { message } = refusalOf(boardOf(fleet, []), asker);
  expect([...message.matchAll(/(\w+) \(".*?physical: (.*?)\)/g)].map(([, id, how]) => `${id}: ${how}`)).toEqual([
    'theirs: reserved for another project',
    'near: OS 17.5',
    'old: OS 15.8',
    'plain: not tagged "sim"; OS 17.5',
    'pixel: not ios',
  ]);
});

test("a project's full queue refuses its requests, and no other's", () => {
  const board = boardOf([device('d')], Array(LIMITS.queuedPerProject).fill(request('r')));
  expect(refusalOf(board, request('next'))).toMatchObject({ status: 429, code: 'queue_full' });
  expect(refusalOf(board, request('next', { projectId: 'green' }))).toBeUndefined();
});
