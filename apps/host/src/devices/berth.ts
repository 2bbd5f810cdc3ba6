import { type Health, type LeaseGrant, ToolError, type Welcome } from '#contract';
import type { AttachedDevice } from '#drivers';
import type { Workspace } from '#engine';
import type { Ocr } from '#vision';
import type { Journal } from '../journal/journal.js';
import { Lease } from '../leases/lease.js';
import { Turns } from '../leases/turns.js';
import { UndoList } from '../leases/undo-list.js';

const PROBE_MS = 2000;
/** An idle phone can lock itself or wedge, which only a full probe shows. */
const PROBES_BETWEEN_FULL = 15;

/** What all of a host's devices share. */
export interface HostServices {
  dataDir: string;
  journal: Journal;
  ocr: Ocr;
  savePicture(this: void, leaseId: string, jpeg: Buffer): Promise<string>;
  say(this: void, line: string): void;
}

/** One device's place on the host: who holds it, and whether it is fit for the next. */
export class Berth {
  health: Health = { healthy: false, reason: 'It has not been probed yet.' };
  lease?: Lease;
  /** No lease up to this epoch may begin. */
  private closedEpoch = -1;
  /** Until the farm has spoken, an unenrolled phone is left alone, and an enrolled one may be in a lease. */
  private isIdle = false;
  private readonly turns = new Turns();
  private readonly undoList: UndoList;
  private probeTimer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    readonly device: AttachedDevice,
    private readonly services: HostServices,
    private readonly onChange: () => void,
  ) {
    this.undoList = new UndoList(services.dataDir, device.facts.serial);
  }

  async open(): Promise<void> {
    this.health = await this.device.probe('light');
    this.scheduleProbe(1);
  }

  /** The lease that `grant` names, begun now if it is new. Undefined if its time has passed. */
  leaseFor(grant: LeaseGrant): Lease | undefined {
    if (this.lease?.grant.leaseId === grant.leaseId) return this.lease;
    if (grant.epoch <= this.closedEpoch || grant.epoch <= (this.lease?.grant.epoch ?? -1)) return undefined;
    if (this.lease) void this.release(this.lease.grant.epoch);

    const { savePicture, ocr, journal, say } = this.services;
    const workspace: Workspace = {
      savePicture: (jpeg) => savePicture(grant.leaseId, jpeg),
      remember: (undo) => this.undoList.add(undo),
      readText: (screenshot, screen, signal) => ocr.read(screenshot, screen, signal),
    };
    this.isIdle = false;
    this.lease = new Lease(grant, { driver: this.device.driver, turns: this.turns, workspace, journal, say });
    return this.lease;
  }

  /** Ends the leases up to `epoch`, cleans up after them and probes the device. */
  async release(epoch: number): Promise<Health> {
    this.closedEpoch = Math.max(this.closedEpoch, epoch);
    if (this.lease && this.lease.grant.epoch > epoch) return this.health;
    this.lease?.end(new ToolError('session_ended', 'The session ended.'));
    this.lease = undefined;
    this.isIdle = true;
    return this.turns.take(() => this.makeFit());
  }

  /** Takes the farm's word on who holds the device. */
  reconcile({ epoch, leaseId, enrolled }: Welcome['devices'][number]): void {
    if (leaseId === undefined) {
      if (enrolled && !this.isIdle) void this.release(epoch);
      this.closedEpoch = Math.max(this.closedEpoch, epoch);
    } else if (this.lease && this.lease.grant.epoch < epoch) {
      void this.release(epoch - 1);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.probeTimer);
    // The lease itself outlives this process, so nothing is undone.
    this.lease?.end(new ToolError('not_connected', 'The host is shutting down.'));
    await this.device.close();
  }

  private async makeFit(): Promise<Health> {
    try {
      await this.undoList.carryOut(this.device.driver);
      return this.setHealth(await this.device.probe('full'));
    } catch (error) {
      return this.setHealth({
        healthy: false,
        reason: `Clean-up failed, and will be tried again. ${(error as Error).message}`,
      });
    }
  }

  private scheduleProbe(count: number): void {
    if (this.isClosed) return;
    this.probeTimer = setTimeout(() => void this.probe(count).finally(() => this.scheduleProbe(count + 1)), PROBE_MS);
  }

  private async probe(count: number): Promise<void> {
    const needsFull = !this.health.healthy || count % PROBES_BETWEEN_FULL === 0;
    if (this.isIdle && needsFull) {
      await this.turns.take(async () => this.isIdle && this.makeFit());
      return;
    }
    const health = await this.device.probe('light');
    // That it is there says nothing against a full probe that has failed meanwhile.
    if (!health.healthy || !this.isIdle) this.setHealth(health);
  }

  private setHealth(health: Health): Health {
    const isNews = health.healthy !== this.health.healthy || health.reason !== this.health.reason;
    this.health = health;
    if (isNews && !this.isClosed) {
      this.services.say(`${this.device.facts.name}: ${health.reason ?? 'healthy again.'}`);
      this.onChange();
    }
    return health;
  }
}
