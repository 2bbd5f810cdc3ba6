import { type Orientation, type Point, type Rect, type TextSize, ToolError } from '#contract';
import type { Element, Screen } from '#screen';

/** The phone or its cable failed, which is never the app's fault. */
export class DeviceFault extends ToolError {}

/** One finger, from landing to lifting. */
export interface Stroke {
  /** For a later stroke: how long after the previous one the finger lands again, on the spot where it lifted. */
  afterMs?: number;
  start: Point;
  /** A move to the same point is a pause. */
  moves: { to: Point; ms: number }[];
}

/** For each finger, its strokes. A phone plays a gesture whole, from one request. */
export type Gesture = Stroke[][];

export interface App {
  id: string;
  name?: string;
}

export interface LaunchOptions {
  arguments?: string[];
  env?: Record<string, string>;
  language?: string;
  region?: string;
  textSize?: TextSize;
}

/**
 * All that the engine knows of a platform. An optional method is an ability that some phones lack.
 *
 * Each method ends by itself within a bounded time, and cannot be cancelled: a phone that has a request goes through
 * with it. Failures are `ToolError`s. A method that acts is never retried, and says when its fate is unknown.
 */
export interface Driver {
  readScreen(): Promise<Screen>;
  /** At full size, turned as the screen is. */
  screenshot(): Promise<Buffer>;
  /** Hands over small JPEG frames, repeated while the screen is still, until `signal` aborts. */
  stream?(onFrame: (jpeg: Buffer) => void, signal: AbortSignal): void;
  /** Whether a touch on the element would reach it. Undefined when the phone cannot tell. */
  isHittable?(element: Element): Promise<boolean | undefined>;

  touch(gesture: Gesture): Promise<void>;
  /** The names that `press` takes. Every phone has `home` and `enter`. */
  readonly buttons: readonly string[];
  press(button: string): Promise<void>;
  hideKeyboard?(): Promise<void>;
  /** Turns a picker wheel to a value, or moves a slider to a share from 0 to 1. */
  adjust?(element: Element, value: string | number): Promise<void>;

  /** Where the field with the keyboard's focus is, if the phone knows of one. */
  focusedFrame(): Promise<Rect | undefined>;
  /** Types at the caret. */
  type(text: string, pace: 'fast' | 'careful'): Promise<void>;
  /** Deletes characters before the caret. */
  erase(count: number): Promise<void>;
  /** Says false, having done nothing, when the phone does not know which field has the focus. */
  clearFocusedField(): Promise<boolean>;

  /** `complete` is false when the phone cannot list what is installed, and these are only the ones known so far. */
  apps(): Promise<{ apps: App[]; complete: boolean }>;
  /** Brings the app to the front. The options take effect only if it was not running. */
  launch(appId: string, options: LaunchOptions): Promise<void>;
  /** Says whether it was running. */
  terminate(appId: string): Promise<boolean>;
  openUrl(url: string): Promise<void>;

  orientation(): Promise<Orientation>;
  rotate(to: Orientation): Promise<void>;
}
