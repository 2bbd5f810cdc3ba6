import { clamp } from './geometry.js';
import type { Animation, Timeline } from './timeline.js';

/** The share of its speed that a list keeps each millisecond. */
const FRICTION = 0.998;
/** In points a millisecond. */
const SLOWEST_FLING = 0.25;
const RESTING_SPEED = 0.02;

/** The position and momentum of something that scrolls. */
export class Scroller {
  /** The greatest offset, which layout sets. */
  range = 0;
  private resting = 0;
  private glide?: { from: number; animation: Animation };

  constructor(
    private readonly timeline: Timeline,
    readonly axis: 'x' | 'y' = 'y',
  ) {}

  get gliding(): boolean {
    return this.glide?.animation.running ?? false;
  }

  get offset(): number {
    let offset = this.resting;
    if (this.glide?.animation.running) {
      const { from, animation } = this.glide;
      const share = (1 - FRICTION ** (animation.progress * animation.ms)) / (1 - FRICTION ** animation.ms);
      offset = from + (this.resting - from) * share;
    }
    return Math.round(clamp(offset, 0, this.range));
  }

  moveTo(offset: number): void {
    if (this.glide) this.timeline.finish(this.glide.animation);
    this.glide = undefined;
    this.resting = clamp(offset, 0, this.range);
    this.timeline.changed();
  }

  /** Lets go at `speed` points a millisecond. */
  fling(speed: number): void {
    if (Math.abs(speed) < SLOWEST_FLING) return;
    const from = this.offset;
    const reach = speed / (1 - FRICTION);
    const to = clamp(from + reach * (1 - RESTING_SPEED / Math.abs(speed)), 0, this.range);
    const ms = Math.log(1 - (to - from) / reach) / Math.log(FRICTION);
    this.glideTo(to, this.timeline.animated ? ms : 0);
  }

  glideTo(offset: number, ms: number): void {
    const from = this.offset;
    this.moveTo(from);
    this.resting = offset;
    this.glide = { from, animation: this.timeline.play('glide', ms) };
  }
}
