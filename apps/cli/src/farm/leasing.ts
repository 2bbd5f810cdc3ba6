import { createHash } from 'node:crypto';
import type { DeviceSelector, Enrolment, Platform, Session } from '#contract';

export interface PhoneChoice {
  device?: string;
  platform?: Platform;
  apps?: string[];
}

export interface EnrolmentChoice {
  dedicated?: boolean;
  apps?: string[];
}

export function selectorOf({ device, platform }: PhoneChoice): DeviceSelector {
  return { id: device, platform };
}

export function enrolmentOf({ dedicated, apps }: EnrolmentChoice): Enrolment | undefined {
  if (apps) return { mode: 'personal', apps };
  return dedicated ? { mode: 'dedicated' } : undefined;
}

/** A short name for these values together. */
export function digestOf(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 8);
}

export function describeWait({ position, reason }: Pick<Session, 'position' | 'reason'>): string {
  const place = position === undefined ? '' : `, number ${position} in the queue`;
  return `No phone yet${place}. ${reason ?? ''}`.trim();
}

export function phonesOf(session: Session): string {
  return session.devices.map(({ name }) => name).join(', ');
}
