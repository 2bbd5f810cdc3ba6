import type { FarmClient } from '#client';
import type { Device } from '#contract';
import type { Action } from '../admin/actions.js';
import { holdActions } from '../admin/holds.js';

/** What the farm would not refuse for this device as it stands. */
export function deviceActions(client: FarmClient, device: Device): (Action | false)[] {
  const { fleet } = client;
  const { id, state, holder, enrolment } = device;
  const mayTend = enrolment !== undefined && state !== 'offline';
  const mayDisturb = mayTend && enrolment.mode === 'dedicated';
  const warning = holder && `This ends the session that ${holder.name} has on it.`;
  const forcing = { force: holder !== undefined };
  return [
    ...holdActions(fleet, device),
    holder !== undefined && {
      label: 'Release',
      hint: 'End its session. The holder sees your note.',
      warning,
      note: 'optional',
      run: (note) => fleet.release(id, note || undefined),
    },
    mayDisturb && {
      label: 'Identify',
      hint: 'Open and leave Settings three times, to find it on the shelf.',
      warning,
      run: () => fleet.identify(id, forcing),
    },
    mayTend && {
      label: 'Restart runner',
      hint: `Restart ${device.platform === 'ios' ? 'WebDriverAgent' : 'UiAutomator2'}.`,
      warning,
      run: () => fleet.restartRunner(id, forcing),
    },
    mayDisturb && {
      label: 'Reboot',
      hint: 'Turn the phone off and on again.',
      warning: `${warning ?? ''} A phone with a passcode stays out of use until a person enters it.`,
      run: () => fleet.reboot(id, forcing),
    },
    // A phone under maintenance does not show whether it is plugged in.
    (state === 'offline' || state === 'maintenance') && {
      label: 'Remove',
      hint: 'Forget a phone that is unplugged.',
      warning: 'If it comes back, it must be enrolled anew.',
      run: () => client.removeDevice(id).then(() => ({ message: `${id} is removed.` })),
    },
  ];
}
