import type { Rect, Size } from '#contract';
import type { Aspect } from './driver.js';

/** Something to do when the lease ends, so that the next one finds the phone as this one did. */
export type Undo = { kind: 'restore'; aspect: Aspect; saved: unknown } | { kind: 'terminate'; app: string };

/** How the engine reaches what the host and the farm keep. */
export interface Workspace {
  /** Stores a JPEG as an artifact of the lease, and gives its name. */
  savePicture(jpeg: Buffer): Promise<string>;
  /** Called before the change that it undoes. */
  remember(undo: Undo): Promise<void>;
  readText(screenshot: Buffer, screen: Size, signal: AbortSignal): Promise<PictureText[]>;
}

export interface PictureText {
  text: string;
  frame: Rect;
}
