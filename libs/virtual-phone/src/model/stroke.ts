import { distance, type Point } from './geometry.js';

/** A finger's position, `t` milliseconds into a gesture. */
export interface Sample extends Point {
  t: number;
}

/** How far a finger may wander and still tap, in points. */
export const SLOP = 10;
const VELOCITY_WINDOW_MS = 100;

/** One finger, from touching the glass to lifting. It moves evenly between samples. */
export class Stroke {
  readonly samples: Sample[];
  last: Sample;

  constructor(readonly first: Sample) {
    this.samples = [first];
    this.last = first;
  }

  static press(point: Point, ms: number, t = 0): Stroke {
    return new Stroke({ ...point, t }).add({ ...point, t: t + ms });
  }

  get ms(): number {
    return this.last.t - this.first.t;
  }

  get moves(): boolean {
    return this.samples.some((sample) => distance(sample, this.first) > SLOP);
  }

  /** In points a millisecond. A finger that rested before it lifted has none. */
  get releaseVelocity(): Point {
    const span = Math.min(VELOCITY_WINDOW_MS, this.ms);
    if (span === 0) return { x: 0, y: 0 };
    const earlier = this.at(this.last.t - span);
    return { x: (this.last.x - earlier.x) / span, y: (this.last.y - earlier.y) / span };
  }

  add(sample: Sample): this {
    this.samples.push(sample);
    this.last = sample;
    return this;
  }

  at(t: number): Point {
    const next = this.samples.findIndex((sample) => sample.t > t);
    const from = this.samples[next - 1];
    const to = this.samples[next];
    if (!from || !to) return to ?? this.last;
    const share = (t - from.t) / (to.t - from.t);
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  }
}
