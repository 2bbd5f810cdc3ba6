import type { Size } from '#contract';
import { bitmapAtScale, CHANNELS, colourDistance, loadSharp, toBitmap } from './bitmap.js';

/** Pixels to the point. Tesseract misreads small print below this. */
export const INK_SCALE = 2.5;
/** The background is worked out for squares of this many pixels, as the median of a window of such squares. */
const CELL = 5;
const WINDOW = 13;
/** Distances from the background: up to the first is paper, and from the second on is full black. */
const FAINT = 20;
const SOLID = 150;

/**
 * The screenshot as black on white, whatever its colours: a pixel is dark as far as it differs from what surrounds
 * it. Tesseract takes one threshold for a whole page, and so would miss white text on a button.
 */
export async function inkOnPaper(screenshot: Buffer, screen: Size): Promise<Buffer> {
  const sharp = await loadSharp();
  const { width, height, pixels } = await bitmapAtScale(screenshot, screen, INK_SCALE);
  const cells = { width: Math.ceil(width / CELL), height: Math.ceil(height / CELL) };
  const sampled = await toBitmap(
    sharp(pixels, { raw: { width, height, channels: CHANNELS } }).resize({ ...cells, fit: 'fill', kernel: 'nearest' }),
  );
  const background = await toBitmap(sharp(sampled.pixels, { raw: { ...cells, channels: CHANNELS } }).median(WINDOW));
  // The neighbouring squares count too, or the rim of every button would be ink.
  const neighbours = [0, -1, 1, -cells.width, cells.width];
  const lastCell = cells.width * cells.height - 1;

  const paper = new Uint8ClampedArray(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = y * width + x;
      const cell = Math.floor(y / CELL) * cells.width + Math.floor(x / CELL);
      let distance = Infinity;
      for (const step of neighbours) {
        const near = Math.max(0, Math.min(cell + step, lastCell));
        distance = Math.min(distance, colourDistance(pixels, pixel, background.pixels, near));
        if (distance <= FAINT) break;
      }
      paper[pixel] = (255 * (SOLID - distance)) / (SOLID - FAINT);
    }
  }
  return sharp(paper, { raw: { width, height, channels: 1 } })
    .toColourspace('b-w')
    .png({ compressionLevel: 1 })
    .toBuffer();
}
