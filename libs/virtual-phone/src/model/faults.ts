import { EventEmitter } from 'node:events';
import { now } from './log.js';
import type { Phone } from './phone.js';

export interface BannerFault {
  title?: string;
  body?: string;
  ms?: number;
}

/** Things that go wrong with a phone, on demand. A face cuts its connections on `unplug`. */
export class Faults extends EventEmitter<{ unplug: [] }> {
  unplugged = false;
  private lostReply?: { path?: string };
  private keyLoss?: { rate: number; state: number };

  constructor(private readonly phone: Phone) {
    super();
  }

  unplug(): void {
    this.note('unplug');
    this.unplugged = true;
    this.emit('unplug');
  }

  replug(): void {
    this.note('replug');
    this.unplugged = false;
  }

  lock(): void {
    this.phone.setLocked(true);
  }

  unlock(): void {
    this.phone.setLocked(false);
  }

  /** Hangs the app in front for `ms`, or until `thaw` or its termination. */
  freeze(ms = Infinity): void {
    const { front, timeline } = this.phone;
    if (!front) throw new Error('No app is in front, so none can freeze.');
    this.note('freeze');
    front.frozenUntil = now() + ms;
    if (Number.isFinite(ms)) timeline.after(ms + 1, () => timeline.changed());
    timeline.changed();
  }

  thaw(): void {
    this.note('thaw');
    for (const { id } of this.phone.spec.apps) {
      const run = this.phone.running(id);
      if (run) run.frozenUntil = 0;
    }
    this.phone.timeline.changed();
  }

  crash(): void {
    const { front } = this.phone;
    if (!front) throw new Error('No app is in front, so none can crash.');
    this.phone.terminate(front.app.id, 'crash');
  }

  banner({ title = 'Messages', body = 'Are we still on for Saturday?', ms = 5000 }: BannerFault = {}): void {
    this.note('banner');
    this.phone.showBanner(title, body, ms);
  }

  /** The next request whose path contains `path`, or else the next that touches or types, acts and is not answered. */
  loseReply(path?: string): void {
    this.note('loseReply');
    this.lostReply = { path };
  }

  /** Each typed character is lost with the chance `rate`; 0 ends it. */
  dropKeys(rate: number, seed = 1): void {
    this.note('dropKeys');
    this.keyLoss = { rate, state: seed };
  }

  /** Whether the reply to a request that has just been carried out is the one to lose. */
  takesReply(path: string, gaveInput: boolean): boolean {
    if (!this.lostReply) return false;
    const taken = this.lostReply.path === undefined ? gaveInput : path.includes(this.lostReply.path);
    if (taken) this.lostReply = undefined;
    return taken;
  }

  takesKey(): boolean {
    if (!this.keyLoss) return false;
    // The linear congruential generator of Numerical Recipes.
    this.keyLoss.state = (Math.imul(this.keyLoss.state, 1664525) + 1013904223) >>> 0;
    return this.keyLoss.state / 2 ** 32 < this.keyLoss.rate;
  }

  clear(): void {
    this.unplugged = false;
    this.lostReply = this.keyLoss = undefined;
  }

  private note(name: string): void {
    this.phone.log.record({ type: 'fault', name });
  }
}
