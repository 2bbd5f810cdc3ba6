// Who gets which device. Pure functions, so the same rules grant, refuse and explain.
import { type Device, type DeviceSelector, fitsSelector } from '#contract';

export interface Candidate extends Device {
  /** Whose it is, if it is personal. */
  owner: string | null;
}

export interface Claim {
  owner: string;
  selectors: DeviceSelector[];
  /** Empty means any app. */
  apps: string[];
  projectId?: string;
  priority?: number;
  /** Devices that must not serve it. */
  avoid?: string[];
}

export interface Request extends Claim {
  id: string;
}

export interface Grant {
  requestId: string;
  /** One for each selector. */
  devices: Candidate[];
}

export interface Wait {
  /** 1 is next. */
  position: number;
  /** Whether it waits only for other sessions to end, and not for a phone to come back. */
  isMoving: boolean;
  wanted: Candidate[];
  /** Virtual phones that would do if the farm had no real one. */
  heldBack: Candidate[];
}

export interface Plan {
  grants: Grant[];
  waits: Map<string, Wait>;
}

const WORKING_STATES = ['preparing', 'ready', 'leased', 'cleaning'];

/** A lease's apps: the enrolment's, narrowed by the session's. Empty means any; undefined, that none is left. */
export function leaseApps({ enrolment }: Device, asked: string[]): string[] | undefined {
  if (enrolment?.mode !== 'personal') return asked;
  const apps = asked.length === 0 ? enrolment.apps : enrolment.apps.filter((app) => asked.includes(app));
  return apps.length > 0 ? apps : undefined;
}

/** Connected or not: no delay tells a phone that is gone from one that restarts, and its jobs must not go elsewhere. */
export function hasRealPhone(devices: Device[]): boolean {
  return devices.some(({ enrolment, kind }) => enrolment && kind !== 'virtual');
}

/** Why a device can never serve a selector, whatever its state. */
export function objection(
  device: Candidate,
  selector: DeviceSelector,
  claim: Claim,
  farmHasRealPhone: boolean,
): 'differs' | 'not_enrolled' | 'not_yours' | 'needs_id' | 'other_apps' | 'virtual' | undefined {
  if (!fitsSelector(device, selector) || claim.avoid?.includes(device.id)) return 'differs';
  if (!device.enrolment) return 'not_enrolled';
  if (device.enrolment.mode === 'personal') {
    if (device.owner !== claim.owner) return 'not_yours';
    if (!selector.id) return 'needs_id';
    if (!leaseApps(device, claim.apps)) return 'other_apps';
  }
  return device.kind === 'virtual' && farmHasRealPhone && !selector.id && !selector.kind ? 'virtual' : undefined;
}

/** For each selector, the devices that would do. */
export function optionsFor(claim: Claim, devices: Candidate[], farmHasRealPhone: boolean): Set<Candidate>[] {
  return claim.selectors.map(
    (selector) => new Set(devices.filter((device) => !objection(device, selector, claim, farmHasRealPhone))),
  );
}

/**
 * Seats as many devices as possible, one to a selector, by augmenting paths. Devices are tried in order and a seated
 * one stays seated, so taking away a device that was not chosen never changes the choice.
 */
function seat(options: Set<Candidate>[], devices: Iterable<Candidate>): Map<number, Candidate> {
  const seats = new Map<number, Candidate>();
  function place(device: Candidate, tried: Set<number>): boolean {
    for (const [slot, fitting] of options.entries()) {
      if (tried.has(slot) || !fitting.has(device)) continue;
      tried.add(slot);
      const sitting = seats.get(slot);
      if (sitting && !place(sitting, tried)) continue;
      seats.set(slot, device);
      return true;
    }
    return false;
  }
  for (const device of devices) {
    if (seats.size === options.length) break;
    place(device, new Set());
  }
  return seats;
}

/** Whether the enrolled devices could serve a claim if all were free and well. */
export function couldEverServe(claim: Claim, devices: Candidate[]): boolean {
  return seat(optionsFor(claim, devices, hasRealPhone(devices)), devices).size === claim.selectors.length;
}

/**
 * Serves requests in the order given, each with all its devices or none. One that waits for several keeps the free
 * ones that it needs, so it cannot starve. One that waits for a phone that is away keeps none, so it blocks nobody.
 */
export function match(devices: Candidate[], requests: Request[]): Plan {
  const farmHasRealPhone = hasRealPhone(devices);
  const working = new Set(devices.filter(({ state }) => WORKING_STATES.includes(state)));
  const free = new Set(devices.filter(({ state }) => state === 'ready'));
  const waitingFor = new Map<Candidate, number>();
  const plan: Plan = { grants: [], waits: new Map() };

  for (const request of requests) {
    const options = optionsFor(request, devices, farmHasRealPhone);
    const isMoving = seat(options, working).size === options.length;
    const seats = isMoving ? seat(options, free) : new Map<number, Candidate>();
    for (const device of seats.values()) free.delete(device);
    if (seats.size === options.length) {
      const seated = [...seats].sort(([first], [second]) => first - second).map(([, device]) => device);
      plan.grants.push({ requestId: request.id, devices: seated });
      continue;
    }

    const lines = options.map((fitting) => [...fitting].filter((device) => !isMoving || working.has(device)));
    const shortest = (line: Candidate[]): number => Math.min(...line.map((device) => waitingFor.get(device) ?? 0));
    const ahead = Math.max(0, ...lines.filter((line) => line.length > 0).map(shortest));
    const wanted = [...new Set(lines.flat())];
    const heldBack = [...working].filter((device) =>
      request.selectors.some((selector) => objection(device, selector, request, farmHasRealPhone) === 'virtual'),
    );
    plan.waits.set(request.id, { position: ahead + 1, isMoving, wanted, heldBack });
    for (const device of wanted) {
      if (isMoving || !working.has(device)) waitingFor.set(device, (waitingFor.get(device) ?? 0) + 1);
    }
  }
  return plan;
}
