import { isDeepStrictEqual } from 'node:util';
import { type DeviceSelector, fitsSelector, type SelectorField, type SessionRequest } from '#contract';
import { ApiError } from '../http/api-error.js';
import { selectable, type SessionRow } from './session-store.js';

/** A caller who asks again by name may leave out its devices and apps, but must not be given others than it names. */
export function refuseIfOther(session: SessionRow, { device, devices, apps }: SessionRequest): void {
  const selectors = session.selectors as DeviceSelector[];
  const fits = (asked: DeviceSelector, slot: number): boolean => {
    const device = session.leases[slot]?.device;
    if (device) return fitsSelector(selectable(device), asked);
    return Object.entries(asked).every(([key, value]) =>
      isDeepStrictEqual(selectors[slot]?.[key as SelectorField], value),
    );
  };
  const hasDevices = devices ? devices.length === selectors.length && devices.every(fits) : fits(device ?? {}, 0);
  const hasApps = !apps || isDeepStrictEqual(new Set(apps), new Set(session.apps));
  if (hasDevices && hasApps) return;
  const problem = `Your session ${JSON.stringify(session.name)} is for other ${hasDevices ? 'apps' : 'devices'}.`;
  throw new ApiError(409, 'name_taken', `${problem} End it (${session.id}), or choose another name.`);
}
