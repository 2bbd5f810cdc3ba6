import type { Rect, Size } from '#contract';
import { type Bitmap, bitmapAtScale, colourDistance } from './bitmap.js';
import { area, inReadingOrder, sharedArea } from './rects.js';

const MOST_REGIONS = 60;
const EDGE_CONTRAST = 22;
/** Edges this many points apart are one thing: the strokes of an icon, the words of a label. */
const JOIN = { x: 7, y: 4 };
const SMALLEST_SIDE = 5;
const SMALLEST_AREA = 80;
const TALLEST = 160;
/** An outline no taller than this is a button, and what it holds is its label. */
const TALLEST_BUTTON = 72;

function findEdges({ width, height, pixels }: Bitmap): Uint8Array {
  const edges = new Uint8Array(width * height);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const pixel = y * width + x;
      const across = colourDistance(pixels, pixel - 1, pixels, pixel + 1);
      const down = colourDistance(pixels, pixel - width, pixels, pixel + width);
      if (Math.max(across, down) >= EDGE_CONTRAST) edges[pixel] = 1;
    }
  }
  return edges;
}

/** Clears each run of more than `longest` edges along one row or column. */
function clearRuns(edges: Uint8Array, line: { first: number; step: number; length: number }, longest: number): void {
  let run = 0;
  for (let index = 0; index <= line.length; index++) {
    if (index < line.length && edges[line.first + index * line.step]) {
      run++;
      continue;
    }
    if (run > longest) for (; run > 0; run--) edges[line.first + (index - run) * line.step] = 0;
    run = 0;
  }
}

/** The borders of bars and panels would join everything near them into one thing. */
function clearBorders(edges: Uint8Array, { width, height }: Size): void {
  for (let y = 0; y < height; y++) clearRuns(edges, { first: y * width, step: 1, length: width }, width * 0.95);
  for (let x = 0; x < width; x++) clearRuns(edges, { first: x, step: width, length: height }, TALLEST);
}

/** Clears the group of edges that `start` belongs to, and answers its frame. */
function takeGroup(edges: Uint8Array, { width, height }: Size, start: number): Rect {
  let [left, top, right, bottom] = [width, height, 0, 0];
  const waiting = [start];
  edges[start] = 0;
  for (let pixel = waiting.pop(); pixel !== undefined; pixel = waiting.pop()) {
    const x = pixel % width;
    const y = Math.floor(pixel / width);
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
    for (let row = Math.max(0, y - JOIN.y); row <= Math.min(height - 1, y + JOIN.y); row++) {
      for (let column = Math.max(0, x - JOIN.x); column <= Math.min(width - 1, x + JOIN.x); column++) {
        const near = row * width + column;
        if (!edges[near]) continue;
        edges[near] = 0;
        waiting.push(near);
      }
    }
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

function isTouchSized(frame: Rect): boolean {
  const shortSide = Math.min(frame.width, frame.height);
  return shortSide >= SMALLEST_SIDE && area(frame) >= SMALLEST_AREA && frame.height <= TALLEST;
}

/** A button stands for its label. A card or a bar gives way to the things in it. */
function withoutNesting(frames: Rect[]): Rect[] {
  const dropped = new Set<Rect>();
  for (const outer of frames) {
    const held = frames.filter((inner) => inner !== outer && sharedArea(inner, outer) === area(inner));
    if (held.length === 0) continue;
    const isButton = outer.height <= TALLEST_BUTTON && held.length <= 2;
    for (const frame of isButton ? held : [outer]) dropped.add(frame);
  }
  return frames.filter((frame) => !dropped.has(frame));
}

/** Things in the picture that look like buttons, icons or labels, in points and in reading order. */
export async function findRegions(screenshot: Buffer, screen: Size): Promise<Rect[]> {
  const bitmap = await bitmapAtScale(screenshot, screen, 1);
  const edges = findEdges(bitmap);
  clearBorders(edges, bitmap);
  const groups: Rect[] = [];
  for (let pixel = edges.indexOf(1); pixel >= 0; pixel = edges.indexOf(1, pixel)) {
    groups.push(takeGroup(edges, bitmap, pixel));
  }
  const largestFirst = withoutNesting(groups.filter(isTouchSized)).sort((a, b) => area(b) - area(a));
  return inReadingOrder(largestFirst.slice(0, MOST_REGIONS), (frame) => frame);
}
