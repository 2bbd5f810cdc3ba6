import type { FarmClient } from '#client';
import type { Device, Host } from '#contract';
import type { Action } from './actions.js';

/** Draining, maintenance and their end, which are the same for a device and a host. */
export function holdActions(admin: FarmClient['fleet' | 'hosts'], { id, state }: Device | Host): (Action | false)[] {
  const isHeld = ['draining', 'drained', 'maintenance'].includes(state);
  return [
    // One that is offline does not show whether it is also drained.
    (isHeld || state === 'quarantined' || state === 'offline') && {
      label: 'Resume',
      hint: 'End any drain, maintenance or quarantine.',
      run: () => admin.resume(id),
    },
    !isHeld && { label: 'Drain', hint: 'Take no new sessions. Present ones go on.', run: () => admin.drain(id) },
    state !== 'maintenance' && {
      label: 'Set aside',
      hint: 'Drain, then leave alone for maintenance. Everybody sees your note.',
      note: 'required',
      run: (note) => admin.maintain(id, note),
    },
  ];
}
