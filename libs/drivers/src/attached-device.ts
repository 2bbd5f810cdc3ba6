import type { DeviceReport, Health } from '#contract';
import type { Driver } from '#engine';

export type DeviceFacts = Omit<DeviceReport, 'health' | 'enrolment'>;

/** A device that this host can reach, leased or not. */
export interface AttachedDevice {
  /** As far as they are known. A probe may add to them. */
  readonly facts: DeviceFacts;
  readonly driver: Driver;
  /** A `light` probe asks only whether it is there, and is safe during a lease. A `full` one proves it takes commands. */
  probe(depth: 'light' | 'full'): Promise<Health>;
  close(): Promise<void>;
}
