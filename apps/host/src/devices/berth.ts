import { isDeepStrictEqual } from 'node:util';
import {
  type DeviceReport,
  type Enrolment,
  type Health,
  type LeaseGrant,
  SECRET_LEASE_LOST,
  ToolError,
  type Welcome,
} from '#contract';
import type { AttachedDevice } from '#drivers';
import { notingAppUse } from '../leases/app-use.js';
import { LeaseRecord } from '../leases/lease-record.js';
import { Lease } from '../leases/lease.js';
import { Turns } from '../leases/turns.js';
import { UndoList } from '../leases/undo-list.js';
import { type HostServices, workspaceFor } from '../leases/workspace.js';
import { Cable, NOT_ATTACHED, phoneAway } from './cable.js';
import { reportOf } from './report.js';

const PROBE_MS = 2000;
/** An idle phone can lock itself or wedge, which only a full probe shows. */
const PROBES_BETWEEN_FULL = 15;

/** What is known of a device since it was last attached. */
interface Stay {
  /** Until its first light probe has ended, the farm is not told of it. */
  health?: Health;
  /** What the farm last said, and the device has been told. Without it the device gets nothing but light probes. */
  enrolment?: Enrolment;
  isWelcomed?: boolean;
  hadFullProbe?: boolean;
  /** As of the last probe, which may also have added to its facts. */
  report?: DeviceReport;
}

/** One device's place on the host: who holds it, and whether it is fit for the next. It outlasts an unplugging. */
export class Berth {
  private lease?: Lease;
  /** No lease up to this epoch may begin. */
  private closedEpoch = 0;
  /** Until the farm has spoken, the phone may be in a lease that began before this process did. */
  private isIdle = false;
  private stay: Stay = {};
  private probeTimer?: NodeJS.Timeout;
  private readonly turns = new Turns();
  private readonly cable: Cable;
  private readonly undoList: UndoList;
  private readonly record: LeaseRecord;

  constructor(
    device: AttachedDevice,
    private readonly services: HostServices,
    private readonly onChange: () => void,
  ) {
    this.cable = new Cable(device);
    const say = (line: string): void => services.say(`${this.cable.device.facts.name}: ${line}`);
    this.undoList = new UndoList(services.dataDir, device.facts.serial, this.cable.driver, say);
    this.record = new LeaseRecord(services.dataDir, device.facts.serial);
  }

  get report(): DeviceReport | undefined {
    const epochs = { newest: this.newestEpoch, closed: this.closedEpoch };
    return this.stay.report && { ...this.stay.report, epochs, secretLeaseId: this.record.secretLeaseId };
  }

  private get newestEpoch(): number {
    return Math.max(this.closedEpoch, this.lease?.grant.epoch ?? 0);
  }

  /** Resolves once the device can be reported. */
  async attach(device: AttachedDevice): Promise<void> {
    const stay: Stay = (this.stay = {});
    this.cable.plug(device);
    this.setHealth(stay, await this.probe('light'));
    this.scheduleProbe(stay, 1);
  }

  /** A lease stays, and goes on if the phone comes back before the farm ends it. */
  async detach(): Promise<void> {
    this.stay = {};
    clearTimeout(this.probeTimer);
    await this.cable.unplug();
  }

  /** The lease that `grant` names, begun now if it is new. */
  leaseFor(grant: LeaseGrant): Lease | ToolError {
    if (this.lease?.grant.leaseId === grant.leaseId) return this.lease;
    if (grant.leaseId === this.record.secretLeaseId) return new ToolError('session_ended', SECRET_LEASE_LOST);
    if (grant.epoch <= this.newestEpoch) return new ToolError('session_ended', 'Its lease on the phone has ended.');
    if (!this.stay.isWelcomed) return phoneAway();
    if (!this.stay.enrolment) return new ToolError('not_allowed', 'blocked: The phone has not been enrolled.');
    if (this.lease) void this.release(this.lease.grant.epoch);

    const { cable, turns, undoList, record, services } = this;
    this.isIdle = false;
    const lease: Lease = new Lease(grant, {
      ...services,
      turns,
      driver: notingAppUse(cable.driver, undoList),
      restarts: record.restartsOf(grant.leaseId),
      begin: () => this.beginLease(grant),
      workspace: workspaceFor(grant.leaseId, services, {
        undoList,
        noteSecret: () => record.note(grant.leaseId, { hasHeldSecret: true }),
        isLive: () => this.lease === lease,
        isPersonal: () => this.stay.enrolment?.mode !== 'dedicated',
      }),
    });
    return (this.lease = lease);
  }

  cancel(id: string): void {
    this.lease?.cancel(id);
  }

  stopWork(why: ToolError): void {
    this.lease?.stopWork(why);
  }

  /** Ends the leases up to `epoch`, cleans up after them and probes the device. */
  async release(epoch: number): Promise<void> {
    this.closedEpoch = Math.max(this.closedEpoch, epoch);
    if (!this.lease || this.lease.grant.epoch <= epoch) {
      this.lease?.end(new ToolError('session_ended', 'The session ended.'));
      this.lease = undefined;
      this.isIdle = true;
      await this.turns.take(() => this.makeFit());
    }
  }

  /** Takes the farm's word on whether the device is enrolled, and who holds it. */
  reconcile({ id, epoch, leaseId, enrolment }: Welcome['devices'][number]): void {
    const { stay, cable } = this;
    if (!stay.health) return;
    const isNewlyEnrolled = !stay.enrolment;
    const hasNewMode = enrolment?.mode !== stay.enrolment?.mode;
    if (!enrolment && !stay.isWelcomed) this.services.sayNew(cable.device.facts.name, id);
    if (enrolment && !isDeepStrictEqual(enrolment, stay.enrolment)) cable.device.enrol?.(enrolment);
    stay.isWelcomed = true;
    stay.enrolment = enrolment;
    if (!enrolment) return;

    if (leaseId === undefined) {
      if (hasNewMode || !this.isIdle) void this.release(epoch);
      this.closedEpoch = Math.max(this.closedEpoch, epoch);
    } else if (this.lease && this.lease.grant.epoch < epoch) {
      void this.release(epoch - 1);
    } else if (isNewlyEnrolled) {
      const isInherited = !this.lease;
      cable.resumeStream();
      void this.turns.take(() => this.resumeLease(isInherited));
    }
  }

  async close(): Promise<void> {
    // The lease itself outlives this process, so nothing is undone.
    this.lease?.end(new ToolError('not_connected', 'The host is shutting down.'));
    await this.detach();
  }

  private async beginLease({ leaseId }: LeaseGrant): Promise<void> {
    if (!this.cable.isPlugged) throw phoneAway();
    await this.record.note(leaseId, { hasHeldSecret: false });
    await this.cable.device.boot?.();
  }

  /** The phone came back, or the host restarted, in the middle of a lease. */
  private async resumeLease(isInherited: boolean): Promise<void> {
    const { stay } = this;
    if (!stay.enrolment) return;
    this.setHealth(stay, await this.probe('full'), true);
    // A network condition's clock and notice ended with the last process. What fails here is undone at release.
    if (isInherited) await this.undoList.carryOutEarly('network').catch(() => undefined);
  }

  private async makeFit(): Promise<void> {
    const { stay, undoList } = this;
    if (!stay.enrolment) return;
    const mayWipe = stay.enrolment.mode === 'dedicated';
    try {
      // Undoing may need the runner, which only a full probe starts.
      if (!undoList.isEmpty && !(stay.hadFullProbe && stay.health?.healthy)) await this.probe('full');
      await undoList.carryOut({ mayWipe });
      this.setHealth(stay, await this.probe('full'), true);
    } catch (error) {
      const reason = `Clean-up failed, and will be tried again. ${(error as Error).message}`;
      this.setHealth(stay, { healthy: false, reason }, true);
    }
  }

  private async probe(depth: 'light' | 'full'): Promise<Health> {
    try {
      // A phone that was plugged in anew waits for the farm's word again.
      const isAllowed = this.cable.isPlugged && (depth === 'light' || this.stay.enrolment);
      return isAllowed ? await this.cable.device.probe(depth) : { healthy: false, reason: NOT_ATTACHED };
    } catch (error) {
      return { healthy: false, reason: `Its probe failed. ${(error as Error).message}` };
    }
  }

  private scheduleProbe(stay: Stay, count: number): void {
    if (stay !== this.stay) return;
    const next = (): void => this.scheduleProbe(stay, count + 1);
    this.probeTimer = setTimeout(() => void this.watch(stay, count).finally(next), PROBE_MS);
  }

  private async watch(stay: Stay, count: number): Promise<void> {
    const isFullDue = count % PROBES_BETWEEN_FULL === 0;
    // The farm's news of an enrolment may be lost between its copies. Registering asks again.
    if (isFullDue && !stay.enrolment) this.onChange();
    const isFree = (): boolean => this.isIdle && stay.enrolment !== undefined;
    if (isFree() && (isFullDue || !stay.health?.healthy)) {
      await this.turns.take(async () => isFree() && this.makeFit());
      return;
    }
    const health = await this.probe('light');
    // That it is there says nothing against a full probe that has failed meanwhile.
    if (!health.healthy || !isFree()) this.setHealth(stay, health);
  }

  /** A probe that ends after the phone was unplugged says nothing of its next stay. */
  private setHealth(stay: Stay, health: Health, isFull = false): void {
    if (stay !== this.stay) return;
    const [before, reported] = [stay.health ?? { healthy: true }, stay.report];
    const isFirstFull = isFull && !stay.hadFullProbe;
    stay.health = health;
    stay.hadFullProbe ||= isFull;
    const isNews = health.healthy !== before.healthy || health.reason !== before.reason;
    if (isNews || (isFirstFull && health.healthy)) {
      const well = stay.hadFullProbe ? 'ready.' : 'reachable.';
      this.services.say(`${this.cable.device.facts.name}: ${health.reason ?? well}`);
    }
    stay.report = reportOf(this.cable.device.facts, health, !stay.hadFullProbe);
    if (!isDeepStrictEqual(stay.report, reported)) this.onChange();
  }
}
