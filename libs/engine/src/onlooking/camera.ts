import { setTimeout as sleep } from 'node:timers/promises';
import { shrink } from '#vision';
import type { Phone } from '../phone.js';

/** A screenshot takes the phone's time from the session, so they are spaced. */
const BETWEEN_SCREENSHOTS_MS = 500;
const SHORT_SIDE_PIXELS = 480;

/** Pictures for onlookers, not yet judged: the stream's frames or, while there is no stream, screenshots. */
export class Camera {
  private restsUntil = 0;

  constructor(private readonly phone: Phone) {}

  async next(): Promise<{ jpeg: Buffer; takenAt: number }> {
    const { stream, driver } = this.phone;
    const frame = (await stream.next()) ?? (await this.rest().then(() => stream.next()));
    const takenAt = performance.now();
    if (frame) return { jpeg: frame.image, takenAt };
    try {
      return { jpeg: await shrink(await driver.screenshot(), SHORT_SIDE_PIXELS), takenAt };
    } finally {
      this.restsUntil = performance.now() + BETWEEN_SCREENSHOTS_MS;
    }
  }

  private rest(): Promise<void> {
    return sleep(Math.max(0, this.restsUntil - performance.now()), undefined, { ref: false });
  }
}
