// Which device may serve which claim. The same rules grant, refuse and explain.
import { type Device, type DeviceSelector, fitsSelector } from '#contract';

/** A device, in the state that it would have without its lease. */
export interface Candidate extends Device {
  /** Whose it is, if it is personal. */
  owner: string | null;
  /** The only project that may lease it. */
  reservedFor?: string;
}

export interface Claim {
  projectId: string;
  owner: string;
  selectors: DeviceSelector[];
  /** Empty means any app. */
  apps: string[];
  priority?: number;
  /** Devices that must not serve it. */
  avoid?: string[];
}

export type Objection =
  'differs' | 'avoided' | 'not_enrolled' | 'not_yours' | 'needs_id' | 'other_apps' | 'reserved' | 'virtual';

export function isPersonal({ enrolment }: Device): boolean {
  return enrolment?.mode === 'personal';
}

/** Whether projects compete for it. */
export function isShared(device: Candidate): boolean {
  return !isPersonal(device) && device.reservedFor === undefined;
}

/** Whether it is free, or will come free by itself. */
export function isWorking({ state }: Candidate): boolean {
  return state === 'ready' || state === 'preparing';
}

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

/** All that `objection` reads of a device. */
export function factsOf(device: Candidate): unknown[] {
  const { id, name, platform, kind, model, osVersion, tags, enrolment, owner, reservedFor } = device;
  return [id, name, platform, kind, model, osVersion, tags, enrolment, owner, reservedFor];
}

/** Why a device can never serve a selector, whatever its state. */
export function objection(
  device: Candidate,
  selector: DeviceSelector,
  claim: Claim,
  farmHasRealPhone: boolean,
): Objection | undefined {
  if (!fitsSelector(device, selector)) return 'differs';
  if (claim.avoid?.includes(device.id)) return 'avoided';
  if (!device.enrolment) return 'not_enrolled';
  if (isPersonal(device)) {
    if (device.owner !== claim.owner) return 'not_yours';
    if (!selector.id) return 'needs_id';
    if (!leaseApps(device, claim.apps)) return 'other_apps';
  }
  if (device.reservedFor !== undefined && device.reservedFor !== claim.projectId) return 'reserved';
  return device.kind === 'virtual' && farmHasRealPhone && !selector.id && !selector.kind ? 'virtual' : undefined;
}
