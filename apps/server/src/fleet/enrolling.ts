import type { Enrolment } from '#contract';
import type { Device } from '../generated/client.js';

type EnrolmentColumns = Pick<Device, 'mode' | 'apps' | 'owner' | 'revokedEpoch'>;

/** The columns for a new enrolment. A lease that was granted under another one is revoked. */
export function enrolling(
  device: EnrolmentColumns & Pick<Device, 'epoch'>,
  enrolment: Enrolment,
  subject: string,
): Partial<EnrolmentColumns> {
  const { mode } = enrolment;
  const { apps, owner } = mode === 'personal' ? { apps: enrolment.apps, owner: subject } : { apps: [], owner: null };
  const isSame = device.mode === mode && device.owner === owner && device.apps.join('\n') === apps.join('\n');
  return isSame ? {} : { mode, apps, owner, revokedEpoch: device.epoch };
}
