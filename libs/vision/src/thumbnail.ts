import type { Rect } from '#contract';
import { type Bitmap, colourDistance, openImage, toBitmap } from './bitmap.js';

export type Thumbnail = Bitmap;

const SHORT_SIDE = 72;
/** How far a channel of a thumbnail moves when only the JPEG encoding differs. */
const NOISE = 16;
const WHOLE: Rect = { x: 0, y: 0, width: 1, height: 1 };

/** A picture small enough to compare many times a second. libjpeg does most of the shrinking while it decodes. */
export async function thumbnail(image: Buffer): Promise<Thumbnail> {
  return toBitmap((await openImage(image)).resize(SHORT_SIDE, SHORT_SIDE, { fit: 'outside', kernel: 'linear' }));
}

/** The pixels, from `first` up to `end`, that a stretch given in shares touches. */
function span(start: number, length: number, pixels: number): { first: number; end: number } {
  return {
    first: Math.max(0, Math.floor(start * pixels)),
    end: Math.min(pixels, Math.ceil((start + length) * pixels)),
  };
}

/** The share of the pixels in `area` (itself in shares of the picture) that differ. */
export function changedShare(a: Thumbnail, b: Thumbnail, area: Rect = WHOLE): number {
  if (a.width !== b.width || a.height !== b.height) return 1;
  const columns = span(area.x, area.width, a.width);
  const rows = span(area.y, area.height, a.height);
  let compared = 0;
  let changed = 0;
  for (let y = rows.first; y < rows.end; y++) {
    for (let x = columns.first; x < columns.end; x++) {
      const pixel = y * a.width + x;
      compared++;
      if (colourDistance(a.pixels, pixel, b.pixels, pixel) > NOISE) changed++;
    }
  }
  return compared === 0 ? 0 : changed / compared;
}
