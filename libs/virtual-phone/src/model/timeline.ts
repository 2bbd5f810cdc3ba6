import { setTimeout as sleep } from 'node:timers/promises';
import { clamp } from './geometry.js';
import { now, type PhoneLog } from './log.js';

export class Animation {
  private readonly start = now();
  end: number;

  constructor(readonly ms: number) {
    this.end = this.start + ms;
  }

  get running(): boolean {
    return now() < this.end;
  }

  get progress(): number {
    return this.running ? clamp((now() - this.start) / this.ms, 0, 1) : 1;
  }

  get eased(): number {
    return 1 - (1 - this.progress) ** 3;
  }
}

/** The phone's clock. It knows until when the last scene stays true, so that nothing is drawn twice. */
export class Timeline {
  /** The shortest period of anything in the last scene that moves by itself. */
  fastestTickMs = Infinity;
  private validUntil = 0;
  private readonly animations = new Map<Animation, string>();
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(
    readonly animated: boolean,
    private readonly log: PhoneLog,
  ) {}

  get moving(): boolean {
    return [...this.animations.keys()].some((animation) => animation.running);
  }

  get sceneIsStale(): boolean {
    return now() >= this.validUntil;
  }

  changed(): void {
    this.validUntil = 0;
  }

  beginScene(): void {
    this.validUntil = this.moving ? 0 : Infinity;
    this.fastestTickMs = Infinity;
  }

  /** Counts periods, for content that moves by itself; the scene being built expires with this one. */
  tick(periodMs: number): number {
    const count = Math.floor(now() / periodMs);
    this.validUntil = Math.min(this.validUntil, (count + 1) * periodMs);
    this.fastestTickMs = Math.min(this.fastestTickMs, periodMs);
    return count;
  }

  /** An animation of the interface, which is over at once on a phone that does not animate. */
  animate(name: string, ms: number): Animation {
    return this.play(name, this.animated ? ms : 0);
  }

  play(name: string, ms: number): Animation {
    const animation = new Animation(ms);
    this.changed();
    if (ms > 0) {
      this.animations.set(animation, name);
      this.after(Math.ceil(ms) + 1, () => this.finish(animation));
    }
    return animation;
  }

  finish(animation: Animation): void {
    const name = this.animations.get(animation);
    if (name === undefined) return;
    this.animations.delete(animation);
    animation.end = Math.min(animation.end, now());
    this.log.record({ type: 'animation_end', name }, animation.end);
    this.changed();
  }

  after(ms: number, action: () => void): void {
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      action();
      this.changed();
    }, ms);
    this.timers.add(timer.unref());
  }

  /** Time that a finger or the phone takes; none on a phone that does not animate. */
  async spend(ms: number): Promise<void> {
    if (this.animated && ms > 0) await sleep(ms, undefined, { ref: false });
  }

  clear(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.timers.clear();
    this.animations.clear();
    this.changed();
  }
}
