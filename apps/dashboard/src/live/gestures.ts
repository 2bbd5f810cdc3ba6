import type { Point } from '#contract';
import type { Input } from './hand.js';

/** A place on the picture, in shares of its width and height, and the time of the pointer's being there. */
export interface Spot extends Point {
  ms: number;
}

const SLOP_SHARE = 0.02;
const HOLD_SECONDS = 0.5;
const LONGEST_SECONDS = 5;
const LEAST_SCROLL_SHARE = 0.05;

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export function spotOf(event: MouseEvent, picture: Element): Spot {
  const { left, top, width, height } = picture.getBoundingClientRect();
  const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
  return { x: clamp(x, 0, 1), y: clamp(y, 0, 1), ms: event.timeStamp };
}

/** The picture is turned as the screen is, so a share of one is the same share of the other. */
function shares({ x, y }: Point): { x: string; y: string } {
  return { x: `${(100 * x).toFixed(1)}%`, y: `${(100 * y).toFixed(1)}%` };
}

/**
 * Each has `force`, since the person aimed at the live picture and not at an earlier answer. The host still refuses
 * one that someone else's step has overtaken.
 */
export function touchBetween(down: Spot, up: Spot): Input {
  const seconds = Number(clamp((up.ms - down.ms) / 1000, 0.05, LONGEST_SECONDS).toFixed(2));
  const [target, end] = [shares(down), shares(up)];
  if (Math.hypot(up.x - down.x, up.y - down.y) > SLOP_SHARE) {
    return { tool: 'swipe', args: { x0: target.x, y0: target.y, x1: end.x, y1: end.y, seconds, force: true } };
  }
  if (seconds >= HOLD_SECONDS) return { tool: 'long_press', args: { target, seconds, force: true } };
  return { tool: 'tap', args: { target, force: true } };
}

/** A trackpad sends a few pixels at a time, and wavers sideways. So turns add up until they are worth a scroll. */
export function wheelOver(picture: Element): (wheel: WheelEvent) => Input | undefined {
  let [across, down] = [0, 0];
  return (wheel) => {
    across += wheel.deltaX;
    down += wheel.deltaY;
    const isSideways = Math.abs(across) > Math.abs(down);
    const share = isSideways ? across / picture.clientWidth : down / picture.clientHeight;
    if (Math.abs(share) < LEAST_SCROLL_SHARE) return undefined;
    [across, down] = [0, 0];
    const [back, forth] = isSideways ? ['left', 'right'] : ['up', 'down'];
    const amount = Math.min(1, Math.abs(share));
    const target = shares(spotOf(wheel, picture));
    return { tool: 'scroll', args: { direction: share < 0 ? back : forth, amount, target, force: true } };
  };
}
