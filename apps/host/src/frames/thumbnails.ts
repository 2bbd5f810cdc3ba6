import type { ThumbnailAnswer } from '#contract';
import { shrink } from '#vision';
import type { Onlookers } from './onlookers.js';

const SHORT_SIDE_PIXELS = 240;
/** Nobody touches a free phone, so it is seldom asked. */
const IDLE_KEPT_MS = 60_000;

async function answerWith(picture: Promise<Uint8Array | undefined>): Promise<ThumbnailAnswer> {
  try {
    const image = await picture;
    return { jpeg: image && (await shrink(Buffer.from(image), SHORT_SIDE_PIXELS)).toString('base64') };
  } catch {
    // The device's state says what is wrong with it.
    return {};
  }
}

/** Small pictures of one device, for the fleet page. */
export class Thumbnails {
  private idle?: { epoch: number; at: number; answer: Promise<ThumbnailAnswer> };

  ofLease(onlookers: Onlookers): Promise<ThumbnailAnswer> {
    return answerWith(onlookers.nextFrame().then((frame) => ('jpeg' in frame ? frame.jpeg : undefined)));
  }

  /** `epoch` is that of its last lease. */
  ofIdle(epoch: number, screenshot: () => Promise<Buffer | undefined>): Promise<ThumbnailAnswer> {
    if (this.idle?.epoch !== epoch || performance.now() - this.idle.at > IDLE_KEPT_MS) {
      this.idle = { epoch, at: performance.now(), answer: answerWith(screenshot()) };
    }
    return this.idle.answer;
  }
}
