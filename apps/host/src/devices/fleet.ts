import {
  type AttemptOrder,
  type Command,
  type CommandResult,
  type DeviceReport,
  type Enrolment,
  errorResult,
  type Health,
  type LeaseGrant,
  type Progress,
  ToolError,
  type Welcome,
} from '#contract';
import type { AttachedDevice } from '#drivers';
import type { Lease } from '../leases/lease.js';
import { Berth, type HostServices } from './berth.js';

const NOT_ATTACHED = 'The phone is no longer attached to its host.';

/** This host's devices, and the way from an order on the link to the lease that it is for. */
export class Fleet {
  onChange?: () => void;
  private readonly berths = new Map<string, Berth>();

  constructor(
    private readonly enrolment: Enrolment | undefined,
    private readonly services: HostServices,
  ) {}

  async add(device: AttachedDevice): Promise<void> {
    const berth = new Berth(device, this.services, () => this.onChange?.());
    this.berths.set(device.facts.serial, berth);
    await berth.open();
    if (!berth.health.healthy) this.services.say(`${device.facts.name}: ${berth.health.reason}`);
    this.onChange?.();
  }

  reports(): DeviceReport[] {
    return Array.from(this.berths.values(), ({ device, health }) => ({
      ...device.facts,
      health,
      enrolment: this.enrolment,
    }));
  }

  reconcile({ devices }: Welcome): void {
    for (const device of devices) this.berths.get(device.serial)?.reconcile(device);
  }

  async command(command: Command, report: (progress: Progress) => void): Promise<CommandResult> {
    const lease = this.leaseFor(command);
    return lease instanceof ToolError ? errorResult(lease.code, lease.message) : lease.command(command, report);
  }

  attempt(order: AttemptOrder): { accepted: true } | { accepted: false; reason: string } {
    const lease = this.leaseFor(order);
    if (lease instanceof ToolError) return { accepted: false, reason: lease.message };
    try {
      if (this.services.journal.beginAttempt(order.attemptId, order.leaseId)) void lease.attempt(order);
      return { accepted: true };
    } catch (error) {
      return { accepted: false, reason: `The host cannot write its journal: ${(error as Error).message}` };
    }
  }

  cancel(id: string): void {
    for (const { lease } of this.berths.values()) lease?.cancel(id);
  }

  async release({ serial, epoch }: LeaseGrant): Promise<Health> {
    return (await this.berths.get(serial)?.release(epoch)) ?? { healthy: false, reason: NOT_ATTACHED };
  }

  stopWork(): void {
    const why = new ToolError('not_connected', 'The host lost the farm for too long, and stopped.');
    for (const { lease } of this.berths.values()) lease?.stopWork(why);
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.berths.values(), (berth) => berth.close()));
  }

  private leaseFor(grant: LeaseGrant): Lease | ToolError {
    const berth = this.berths.get(grant.serial);
    if (!berth) return new ToolError('not_connected', NOT_ATTACHED);
    return berth.leaseFor(grant) ?? new ToolError('session_ended', 'Its lease on the phone has ended.');
  }
}
