import { isDeepStrictEqual } from 'node:util';
import type { DeviceReport, Enrolment, Health } from '#contract';
import type { UndoList } from '../leases/undo-list.js';
import { type Cable, NOT_ATTACHED } from './cable.js';
import { reportOf } from './report.js';
import type { Rest } from './rest.js';

/** Short leases follow each other faster than a battery changes. */
const VITALS_KEPT_MS = 5000;

/** How the farm hears of a change. */
export interface News {
  now(this: void): void;
  /** For what can wait, and is better sent for many devices at once. */
  soon(this: void): void;
}

interface Parts {
  cable: Cable;
  undoList: UndoList;
  rest: Rest;
  news: News;
  say(this: void, line: string): void;
}

/** Probes a device, and knows how it is, from being attached until it is detached. */
export class Checkup {
  /** Until its first light probe has ended, the farm is not told of it. */
  health?: Health;
  /** What the farm last said, and the device has been told. Without it the device gets nothing but light probes. */
  enrolment?: Enrolment;
  isWelcomed = false;
  private isAside = false;
  private isOver = false;
  private hadFullProbe = false;
  private vitalsReadAt = -Infinity;
  private reported?: DeviceReport;

  constructor(private readonly parts: Parts) {}

  /** As of the last probe, which may also have added to its facts. */
  get report(): DeviceReport | undefined {
    const { health, hadFullProbe, isAside, isOver } = this;
    return health && !isOver ? reportOf(this.parts.cable.device.facts, health, !hadFullProbe || isAside) : undefined;
  }

  /** A person or another host has it, so it gets no full probe unasked. */
  get isLeftAlone(): boolean {
    return this.isAside;
  }

  leaveAlone(isAside: boolean): void {
    if (isAside === this.isAside) return;
    this.isAside = isAside;
    this.doubt();
  }

  /** Anything may have been done to it, so it is not ready before another full probe. */
  doubt(): void {
    this.hadFullProbe = false;
    this.vitalsReadAt = -Infinity;
    this.tell();
  }

  /** A probe that ends after this says nothing of the phone's next stay. */
  end(): void {
    this.isOver = true;
    this.isWelcomed = false;
    this.health = this.enrolment = undefined;
  }

  /** Cleans up, and proves that it takes commands. */
  async makeFit(): Promise<void> {
    const { undoList } = this.parts;
    if (!this.enrolment) return;
    const mayWipe = this.enrolment.mode === 'dedicated';
    try {
      // Undoing may need the runner, which only a full probe starts.
      if (!undoList.isEmpty && !(this.hadFullProbe && this.health?.healthy)) await this.probe('full');
      await undoList.carryOut({ mayWipe });
      const health = await this.probe('full');
      if (health.healthy) await this.readVitals();
      this.note(health, 'full');
    } catch (error) {
      const reason = `Clean-up failed, and will be tried again. ${(error as Error).message}`;
      this.note({ healthy: false, reason }, 'full');
    }
  }

  async probe(depth: 'light' | 'full'): Promise<Health> {
    const { cable } = this.parts;
    try {
      // A phone that was plugged in anew waits for the farm's word again.
      const isAllowed = !this.isOver && (depth === 'light' || this.enrolment);
      return isAllowed ? await cable.device.probe(depth) : { healthy: false, reason: NOT_ATTACHED };
    } catch (error) {
      return { healthy: false, reason: `Its probe failed. ${(error as Error).message}` };
    }
  }

  /** A phone that fails here keeps its last reading, and fails its next probe too. */
  async readVitals(): Promise<void> {
    const { cable, rest, news, say } = this.parts;
    if (!this.enrolment || performance.now() - this.vitalsReadAt < VITALS_KEPT_MS) return;
    const vitals = await cable.device.vitals?.().catch(() => undefined);
    if (!vitals) return;
    this.vitalsReadAt = performance.now();
    const before = rest.report;
    rest.note(vitals);
    if (rest.reason !== before.resting) {
      say(rest.reason ?? 'rested.');
      news.now();
    } else if (!isDeepStrictEqual(rest.report, before)) news.soon();
  }

  note(health: Health, depth: 'light' | 'full'): void {
    if (this.isOver) return;
    const before = this.health ?? { healthy: true };
    const isFirstFull = depth === 'full' && !this.hadFullProbe;
    this.health = health;
    this.hadFullProbe ||= isFirstFull;
    const isNews = health.healthy !== before.healthy || health.reason !== before.reason;
    if (isNews || (isFirstFull && health.healthy)) {
      this.parts.say(health.reason ?? (this.hadFullProbe ? 'ready.' : 'reachable.'));
    }
    this.tell();
  }

  private tell(): void {
    const { report, reported } = this;
    this.reported = report;
    if (!isDeepStrictEqual(report, reported)) this.parts.news.now();
  }
}
