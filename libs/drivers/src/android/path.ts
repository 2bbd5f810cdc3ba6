import { ToolError } from '#contract';
import type { Gesture } from '#engine';
import type { Overlays } from './output/windows.js';

export const NO_TREE = '<hierarchy></hierarchy>';

export function frozenApp(): ToolError {
  return new ToolError('not_answering', 'The app in front gives no answer, and may be frozen. Wait, or use close_app.');
}

export interface Source {
  xml: string;
  /** Given when the tree itself leaves them out. */
  overlays?: Overlays;
  /** The tree could not be had although the app is alive, so its emptiness says nothing of the app. */
  isWithheld?: boolean;
}

/** What the resident path and the no-install path each do in their own way. Positions are in pixels. */
export interface Path {
  source(): Promise<Source>;
  screenshot(): Promise<Buffer>;
  touch(gesture: Gesture, scale: number): Promise<void>;
  press(keycode: number): Promise<void>;
  type(text: string, pace: 'fast' | 'careful'): Promise<void>;
  erase(count: number): Promise<void>;
  /** Says false, having done nothing, when it cannot. */
  clearFocusedField(): Promise<boolean>;
  /** Undefined when Android keeps it from the farm. */
  readClipboard(): Promise<string | undefined>;
  writeClipboard(text: string): Promise<void>;
}
