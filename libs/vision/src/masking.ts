import type { Rect, Size } from '#contract';
import { CHANNELS, loadSharp, openImage, toBitmap } from './bitmap.js';

const GREY = 96;
/** In points. Letters overhang their frames a little. */
const MARGIN = 2;

/** The picture with these parts of the screen, given in points, in plain grey. With none it is the picture itself. */
export async function paintOver(image: Buffer, screen: Size, masks: Rect[], format: 'png' | 'jpeg'): Promise<Buffer> {
  if (masks.length === 0) return image;
  const { width, height, pixels } = await toBitmap(await openImage(image));
  if (width > height !== screen.width > screen.height) {
    // A picture that is not turned as the screen is has no place that is known to be safe.
    pixels.fill(GREY);
  }
  const column = (x: number): number => Math.min(width, Math.max(0, Math.round((x * width) / screen.width)));
  const row = (y: number): number => Math.min(height, Math.max(0, Math.round((y * height) / screen.height)));
  for (const mask of masks) {
    const [left, right] = [column(mask.x - MARGIN), column(mask.x + mask.width + MARGIN)];
    for (let y = row(mask.y - MARGIN); y < row(mask.y + mask.height + MARGIN); y++) {
      pixels.fill(GREY, (y * width + left) * CHANNELS, (y * width + right) * CHANNELS);
    }
  }
  const painted = (await loadSharp())(pixels, { raw: { width, height, channels: CHANNELS } });
  return (format === 'png' ? painted.png({ compressionLevel: 1 }) : painted.jpeg({ quality: 75 })).toBuffer();
}
