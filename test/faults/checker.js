// Judges a fault run by three records: what users were told, the farm's leases, and the phones' own logs.

const pointOf = ({ x, y }) => `${Math.round(x)},${Math.round(y)}`;
const timeOf = (ms) => new Date(ms).toISOString();

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

function* twoOwners({ leases }) {
  for (const [deviceId, held] of grouped(leases, (lease) => lease.deviceId)) {
    const inOrder = held.toSorted((first, second) => first.epoch - second.epoch);
    for (const [index, lease] of inOrder.slice(1).entries()) {
      const earlier = inOrder[index];
      if (lease.epoch === earlier.epoch || lease.startedAt < (earlier.releasedAt ?? Infinity)) {
        yield `Two owners: ${earlier.holder} and ${lease.holder} both held ${deviceId} at ${timeOf(lease.startedAt)}.`;
      }
    }
  }
}

function* wrongTouches({ taps, touches, leases }) {
  const asked = new Map(taps.map((tap) => [pointOf(tap), tap]));
  const felt = grouped(touches, pointOf);
  for (const [point, touchesThere] of felt) {
    const holder = asked.get(point)?.holder;
    const leasesUsed = new Set();
    for (const { deviceId, at } of touchesThere) {
      const covers = (lease) => lease.startedAt <= at && at <= (lease.releasedAt ?? Infinity);
      const lease = leases.find((lease) => lease.holder === holder && lease.deviceId === deviceId && covers(lease));
      const touch = `${holder ?? 'nobody'}'s touch at ${point} on ${deviceId}, ${timeOf(at)}`;
      if (!lease) yield `Outside its lease: ${touch}.`;
      // A script that a fault cut short is run again, under a new lease.
      else if (leasesUsed.has(lease)) yield `Sent twice: ${touch}.`;
      leasesUsed.add(lease);
    }
  }
  for (const [point, { holder, told, text }] of asked) {
    if (told === 'done' && !felt.has(point)) yield `False success: ${holder}'s touch at ${point} never came.`;
    if (told === 'not done' && felt.has(point)) yield `False failure: ${holder}'s touch at ${point} came. ${text}`;
  }
}

function* lostRequests({ sessions, runs }) {
  for (const { id, state, reason = '', asked, devices = [] } of sessions) {
    if (devices.length === 0) yield `Lost request: ${id} was never granted, and is ${state}. ${reason}`;
    else if (devices.length !== asked) yield `Partial grant: ${id} got ${devices.length} of ${asked} phones.`;
  }
  for (const { id, state, hasReport, verdicts = [] } of runs) {
    if (state !== 'finished' || !hasReport) yield `Lost request: ${id} is ${state}, and has no report.`;
    for (const { name, reason } of verdicts.filter(({ state }) => state === 'failed')) {
      yield `The app was blamed: ${id}, ${name}. ${reason}`;
    }
  }
}

function* stuckPhones({ devices, leases }) {
  for (const { id, state, reason = '', takesTaps } of devices) {
    if (state !== 'ready' || !takesTaps)
      yield `Stuck phone: ${id} is ${state}${takesTaps ? '' : ', and takes no tap'}. ${reason}`;
  }
  for (const { deviceId, holder } of leases.filter(({ releasedAt }) => !releasedAt)) {
    yield `Stuck phone: ${holder} still holds ${deviceId}.`;
  }
}

/** Each way in which the farm broke a promise. Times are milliseconds on this computer's clock. */
export function violationsIn(history) {
  return [twoOwners, wrongTouches, lostRequests, stuckPhones].flatMap((check) => [...check(history)]);
}
