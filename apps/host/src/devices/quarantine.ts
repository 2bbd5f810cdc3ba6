import { z } from 'zod';
import type { DeviceReport } from '#contract';
import { deviceFile, StoredFile } from '../stored-file.js';
import type { Fault } from './fault-watch.js';

const FAULTS_IN_A_ROW = 3;
/** A farm may test only one app, so a phone that always falls silent under it cannot be excused for ever. */
const EXCUSED_IN_A_ROW = 10;
const LONGEST_MS = 30 * 60_000;

const recordSchema = z.object({
  /** Those of the latest leases, since one went well. */
  faults: z.array(z.object({ leaseId: z.string(), reason: z.string(), suspect: z.string().optional() })),
  /** How many leases have failed since then, whatever was to blame. */
  streak: z.int().min(0),
  /** How often it has been quarantined, or has failed a test, since then. */
  rounds: z.int().min(0),
  /** Set while it is quarantined. By the wall clock, since it outlasts this process. */
  retryAt: z.number().optional(),
});
type Stored = z.infer<typeof recordSchema>;

interface Options {
  dataDir: string;
  serial: string;
  firstMs: number;
  say(this: void, line: string): void;
}

/** Keeps a device that fails lease after lease out of use, for twice as long each time. */
export class Quarantine {
  private readonly file: StoredFile<Stored>;
  private stored: Stored;

  constructor(private readonly options: Options) {
    const path = deviceFile(options.dataDir, 'faults', options.serial);
    this.file = new StoredFile(path, recordSchema, 'Remove it, and start the host again.');
    this.stored = this.file.read() ?? { faults: [], streak: 0, rounds: 0 };
  }

  get isOn(): boolean {
    return this.stored.retryAt !== undefined;
  }

  get isDue(): boolean {
    return this.retryInMs === 0;
  }

  get report(): Pick<DeviceReport, 'quarantine' | 'lastFault'> {
    const { retryInMs } = this;
    const last = this.stored.faults.at(-1);
    if (!last) return {};
    const reason = `It failed ${this.stored.streak} sessions in a row. ${last.reason}`;
    return {
      lastFault: { leaseId: last.leaseId, reason: last.reason },
      quarantine: retryInMs === undefined ? undefined : { reason, retryInMs },
    };
  }

  /** A time beyond the longest wait means that the clock was set back. */
  private get retryInMs(): number | undefined {
    if (this.stored.retryAt === undefined) return undefined;
    const ms = Math.round(this.stored.retryAt - Date.now());
    return ms > LONGEST_MS ? 0 : Math.max(0, ms);
  }

  /** One app accounts for one of the three faults at most. After three, each new one brings another quarantine. */
  async noteLease(leaseId: string, fault: Fault | undefined): Promise<void> {
    if (!fault) return this.isOn ? undefined : this.pardon();
    const others = this.stored.faults.filter(({ suspect }) => suspect === undefined || suspect !== fault.suspect);
    const isExcused = others.length < this.stored.faults.length;
    const faults = [...others, { leaseId, ...fault }].slice(-FAULTS_IN_A_ROW);
    const streak = this.stored.streak + 1;
    const isTooMany = (!isExcused && faults.length === FAULTS_IN_A_ROW) || streak % EXCUSED_IN_A_ROW === 0;
    await this.store({ faults, streak, ...(isTooMany && this.nextRound()) });
  }

  noteTest(hasPassed: boolean): Promise<void> {
    return this.store(hasPassed ? { retryAt: undefined } : this.nextRound());
  }

  async pardon(): Promise<void> {
    if (this.stored.faults.length > 0) await this.store({ faults: [], streak: 0, rounds: 0, retryAt: undefined });
  }

  private nextRound(): Partial<Stored> {
    const { rounds } = this.stored;
    return { rounds: rounds + 1, retryAt: Date.now() + Math.min(this.options.firstMs * 2 ** rounds, LONGEST_MS) };
  }

  private async store(change: Partial<Stored>): Promise<void> {
    const { say } = this.options;
    const wasOn = this.isOn;
    this.stored = { ...this.stored, ...change };
    if (this.isOn !== wasOn) say(this.isOn ? `quarantined. ${this.report.quarantine?.reason}` : 'out of quarantine.');
    await this.file.write(this.stored).catch((error: Error) => say(`Its faults could not be saved: ${error.message}`));
  }
}
