import type { Rect, Size } from '#contract';
import { CHANNELS, loadSharp, openImage, toBitmap } from './bitmap.js';

const GREY = 96;
/** In points. Letters overhang their frames a little. */
const MARGIN = 2;

/** The pixels that a part of the screen, given in points, takes up in a picture. `right` and `bottom` lie outside. */
export function pixelsUnder(
  { x, y, width, height }: Rect,
  picture: Size,
  screen: Size,
): Record<'left' | 'right' | 'top' | 'bottom', number> {
  const pixel = (points: number, side: keyof Size): number =>
    Math.min(picture[side], Math.max(0, Math.round((points * picture[side]) / screen[side])));
  return {
    left: pixel(x - MARGIN, 'width'),
    right: pixel(x + width + MARGIN, 'width'),
    top: pixel(y - MARGIN, 'height'),
    bottom: pixel(y + height + MARGIN, 'height'),
  };
}

/** The picture with these parts of the screen, given in points, in plain grey. With none it is the picture itself. */
export async function paintOver(image: Buffer, screen: Size, masks: Rect[], format: 'png' | 'jpeg'): Promise<Buffer> {
  if (masks.length === 0) return image;
  const { width, height, pixels } = await toBitmap(await openImage(image));
  if (width > height !== screen.width > screen.height) {
    // A picture that is not turned as the screen is has no place that is known to be safe.
    pixels.fill(GREY);
  }
  for (const mask of masks) {
    const { left, right, top, bottom } = pixelsUnder(mask, { width, height }, screen);
    for (let y = top; y < bottom; y++) {
      pixels.fill(GREY, (y * width + left) * CHANNELS, (y * width + right) * CHANNELS);
    }
  }
  const painted = (await loadSharp())(pixels, { raw: { width, height, channels: CHANNELS } });
  return (format === 'png' ? painted.png({ compressionLevel: 1 }) : painted.jpeg({ quality: 75 })).toBuffer();
}
