import type { Rect, Size } from '#contract';
import { type Bitmap, CHANNELS, loadSharp, openImage, toBitmap } from './bitmap.js';
import { pixelsUnder } from './masking.js';
import { enclosing, scaled } from './rects.js';

/** Tapwright's rule: a pixel differs when a channel moves by this much or more. */
const LEAST_MOVE = 26;
/** How far two pictures' proportions may be apart through rounding alone. */
const SHAPE_TOLERANCE = 0.005;
/** In points. Changes that are closer than this, from top to bottom, are told as one. */
const GAP = 16;
const DRAWN_WIDTH = 600;
const IGNORED = 1;
const CHANGED = 2;

export interface Change {
  /** In points. */
  frame: Rect;
  pixels: number;
}

export interface Difference {
  /** At the reference's size. */
  actual: Bitmap;
  /** For each pixel, 0, `IGNORED` or `CHANGED`. */
  marks: Uint8Array;
  compared: number;
  changed: number;
  /** From the top down. */
  changes: Change[];
}

export async function decodePicture(image: Buffer): Promise<Bitmap> {
  return toBitmap(await openImage(image));
}

/** A screenshot as it is kept: upright, whole, and with nothing but its pixels. */
export async function asReference(screenshot: Buffer): Promise<Buffer> {
  return (await openImage(screenshot)).removeAlpha().png({ adaptiveFiltering: true }).toBuffer();
}

/** Says how many pixels it has marked. */
function markIgnored(marks: Uint8Array, picture: Size, screen: Size, ignored: Rect[]): number {
  let count = 0;
  for (const area of ignored) {
    const { left, right, top, bottom } = pixelsUnder(area, picture, screen);
    for (let y = top; y < bottom; y++) {
      for (let pixel = y * picture.width + left; pixel < y * picture.width + right; pixel++) {
        if (marks[pixel] === 0) count++;
        marks[pixel] = IGNORED;
      }
    }
  }
  return count;
}

/** The frame that it gives is in pixels. */
function markRow(a: Uint8Array, b: Uint8Array, marks: Uint8Array, y: number): Change | undefined {
  const { length } = marks;
  let pixels = 0;
  let left = 0;
  let right = 0;
  for (let x = 0, at = 0; x < length; x++, at += CHANNELS) {
    // Written out, since this runs three million times a comparison.
    const hasMoved =
      Math.abs((a[at] ?? 0) - (b[at] ?? 0)) >= LEAST_MOVE ||
      Math.abs((a[at + 1] ?? 0) - (b[at + 1] ?? 0)) >= LEAST_MOVE ||
      Math.abs((a[at + 2] ?? 0) - (b[at + 2] ?? 0)) >= LEAST_MOVE;
    if (!hasMoved || marks[x] === IGNORED) continue;
    marks[x] = CHANGED;
    if (pixels++ === 0) left = x;
    right = x + 1;
  }
  return pixels > 0 ? { pixels, frame: { x: left, y, width: right - left, height: 1 } } : undefined;
}

/** Compares two bitmaps of one size. `ignored` is in points. */
export function differenceOf(reference: Bitmap, actual: Bitmap, screen: Size, ignored: Rect[]): Difference {
  const { width, height } = reference;
  const marks = new Uint8Array(width * height);
  const compared = marks.length - markIgnored(marks, reference, screen, ignored);
  const rowOf = ({ pixels }: Bitmap, y: number): Uint8Array =>
    pixels.subarray(y * width * CHANNELS, (y + 1) * width * CHANNELS);
  const gap = (GAP * width) / screen.width;
  const bands: Change[] = [];
  for (let y = 0; y < height; y++) {
    const [a, b] = [rowOf(reference, y), rowOf(actual, y)];
    const row = Buffer.compare(a, b) === 0 ? undefined : markRow(a, b, marks.subarray(y * width, (y + 1) * width), y);
    if (!row) continue;
    const band = bands.at(-1);
    if (band && y - band.frame.y - band.frame.height < gap) {
      band.frame = enclosing(band.frame, row.frame);
      band.pixels += row.pixels;
    } else bands.push(row);
  }
  const changes = bands.map(({ frame, pixels }) => ({ frame: scaled(frame, screen.width / width), pixels }));
  return { actual, marks, compared, changed: changes.reduce((sum, { pixels }) => sum + pixels, 0), changes };
}

/** Compares at the reference's size. Gives nothing when the two differ in shape. */
export async function compareScreenshot(
  reference: Bitmap,
  screenshot: Buffer,
  screen: Size,
  ignored: Rect[],
): Promise<Difference | undefined> {
  const image = await openImage(screenshot);
  const taken = (await image.metadata()).autoOrient;
  const { width, height } = reference;
  if (Math.abs((taken.height * width) / (taken.width * height) - 1) > SHAPE_TOLERANCE) return undefined;
  if (taken.width !== width || taken.height !== height) image.resize(width, height, { fit: 'fill' });
  return differenceOf(reference, await toBitmap(image), screen, ignored);
}

/** The actual screen in pale grey, with what changed in red and what was not compared in blue. A PNG. */
export async function drawDifference({ actual, marks }: Difference): Promise<Buffer> {
  const { width, height } = actual;
  const drawn = new Uint8Array(actual.pixels.length);
  for (let pixel = 0, at = 0; pixel < marks.length; pixel++, at += CHANNELS) {
    const pale = 170 + (actual.pixels[at + 1] ?? 0) / 3;
    const isChanged = marks[pixel] === CHANGED;
    const tint = marks[pixel] === IGNORED ? 20 : 0;
    drawn[at] = isChanged ? 255 : pale - 2 * tint;
    drawn[at + 1] = isChanged ? 0 : pale - tint;
    drawn[at + 2] = isChanged ? 0 : pale;
  }
  const sharp = await loadSharp();
  return sharp(drawn, { raw: { width, height, channels: CHANNELS } })
    .resize({ width: DRAWN_WIDTH, withoutEnlargement: true, kernel: 'linear' })
    .png()
    .toBuffer();
}
