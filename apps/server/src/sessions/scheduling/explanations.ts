import type { DeviceSelector } from '#contract';
import { type Candidate, type Claim, hasRealPhone, objection, type Wait } from './matcher.js';

const MOST_NAMED = 8;

function some<Item>(items: Item[], describe: (item: Item) => string, separator = ', '): string {
  const named = items.slice(0, MOST_NAMED).map(describe);
  return [...named, ...(items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [])].join(separator);
}

export function whyWaiting(wait: Wait): string {
  if (wait.heldBack.length === 0) return whatBlocks(wait);
  const note = `Beside a real phone, a virtual one is leased only by id or kind: ${some(wait.heldBack, ({ id }) => id)}.`;
  const gone = wait.wanted.find(({ state }) => state === 'offline');
  const remedy = gone ? ` If ${gone.id} is gone for good, run \`tapyard devices remove ${gone.id}\`.` : '';
  return `${whatBlocks(wait)} ${note}${remedy}`;
}

function whatBlocks({ isMoving, wanted }: Wait): string {
  if (wanted.length === 0) return 'No enrolled device matches any more. Enrol one, or ask for another.';
  const blocking = wanted.filter(({ state }) => (isMoving ? state !== 'ready' : /offline|unhealthy/.test(state)));
  if (!isMoving && blocking.length > 0) {
    return some(blocking, ({ id, state, reason }) => `${id} is ${state}: ${reason}`, ' ');
  }
  if (blocking.length === 0) return `Waiting for ${some(wanted, ({ id }) => id)}, which other requests come first for.`;
  const use = blocking.every(({ state }) => state === 'preparing') ? 'being prepared' : 'in use';
  return `Waiting for a phone that is ${use}: ${some(blocking, ({ id }) => id)}.`;
}

/** Why no enrolled device could ever serve a claim, naming those that exist. */
export function whyNever(claim: Claim, devices: Candidate[]): string {
  if (devices.length === 0)
    return 'The farm has no devices yet. Start a host with a phone, or try `tapyard up --demo`.';
  const farmHasRealPhone = hasRealPhone(devices);
  const objectionTo = (device: Candidate, selector: DeviceSelector): ReturnType<typeof objection> =>
    objection(device, selector, claim, farmHasRealPhone);
  const unserved = claim.selectors.find((selector) => devices.every((device) => objectionTo(device, selector)));

  function describe(device: Candidate): string {
    const apps = device.enrolment?.mode === 'personal' ? device.enrolment.apps : [];
    const notes = {
      differs: undefined,
      not_enrolled: 'an admin must enrol it first',
      not_yours: "someone else's personal phone",
      needs_id: 'personal, so ask for it by id',
      other_apps: `it allows only these apps, written this way: ${some(apps, (app) => JSON.stringify(app))}`,
      virtual: 'beside real phones it is leased only by id or kind',
    };
    const note = unserved && notes[objectionTo(device, unserved) ?? 'differs'];
    return `${device.id} (${JSON.stringify(device.name)}, ${device.platform}, ${device.kind}${note ? `; ${note}` : ''})`;
  }

  const isNear = (device: Candidate): boolean => !unserved || objectionTo(device, unserved) !== 'differs';
  const nearestFirst = [...devices.filter(isNear), ...devices.filter((device) => !isNear(device))];
  const problem = unserved
    ? `No enrolled device matches ${Object.keys(unserved).length > 0 ? JSON.stringify(unserved) : 'this request'}.`
    : `Too few enrolled devices match to lease ${claim.selectors.length} at once.`;
  return `${problem} The farm has: ${some(nearestFirst, describe)}.`;
}
