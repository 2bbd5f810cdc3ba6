import { changedShare, thumbnail, type Thumbnail } from '#vision';
import type { Driver } from '../driver.js';

/** A stream that has sent nothing for this long is silent, and proves nothing. */
const SILENCE_MS = 300;
/** All but the status bar, whose clock and signal change by themselves. */
const CONTENT = { x: 0, y: 0.07, width: 1, height: 0.93 };
/** More than a caret, and less than a switch. */
const NOTICEABLE_SHARE = 0.001;

/** A picture that is decoded only if someone compares it. */
export class Frame {
  private decoded?: Promise<Thumbnail>;

  constructor(readonly image: Buffer) {}

  /** The share of `area` that differs. An unreadable frame differs from everything. */
  async differenceFrom(other: Frame, area = CONTENT): Promise<number> {
    if (other === this) return 0;
    try {
      return changedShare(await this.thumbnail(), await other.thumbnail(), area);
    } catch {
      return 1;
    }
  }

  async looksLike(other: Frame): Promise<boolean> {
    return (await this.differenceFrom(other)) < NOTICEABLE_SHARE;
  }

  private thumbnail(): Promise<Thumbnail> {
    return (this.decoded ??= thumbnail(this.image));
  }
}

/** The phone's picture stream, as evidence of whether the screen moves. Times are from `performance.now()`. */
export class Stream {
  /** The same object for as long as the bytes stay the same. */
  private frame?: Frame;
  private waiting: (() => void)[] = [];
  changedAt = 0;
  heardAt = -Infinity;

  constructor(driver: Driver, signal: AbortSignal) {
    driver.stream?.((jpeg) => this.receive(jpeg), signal);
  }

  get isLive(): boolean {
    return performance.now() - this.heardAt < SILENCE_MS;
  }

  get latest(): Frame | undefined {
    return this.isLive ? this.frame : undefined;
  }

  /** The first frame to arrive from now on, unless the stream is or falls silent. */
  next(): Promise<Frame | undefined> {
    if (!this.isLive) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const silence = setTimeout(() => resolve(undefined), SILENCE_MS).unref();
      this.waiting.push(() => {
        clearTimeout(silence);
        resolve(this.frame);
      });
    });
  }

  /** Waits until the picture pauses or `until` comes, and says whether it paused. */
  async lull(until: number, quietMs: number): Promise<boolean> {
    let earlier = this.latest;
    let quietSince = performance.now();
    while (earlier && performance.now() < until) {
      const before = this.frame;
      const frame = await this.next();
      if (!frame || frame === before) return true;
      if (!(await frame.looksLike(earlier))) {
        earlier = frame;
        quietSince = performance.now();
      } else if (performance.now() - quietSince >= quietMs) return true;
    }
    return earlier === undefined;
  }

  private receive(jpeg: Buffer): void {
    const now = performance.now();
    // What happened during a silence is unknown, so it counts as a change.
    if (!this.isLive) this.changedAt = now;
    if (!this.frame?.image.equals(jpeg)) {
      this.frame = new Frame(jpeg);
      this.changedAt = now;
    }
    this.heardAt = now;
    for (const wake of this.waiting.splice(0)) wake();
  }
}
