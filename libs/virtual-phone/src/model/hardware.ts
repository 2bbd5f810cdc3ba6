import type { Alert, App } from './app.js';
import type { Size } from './geometry.js';

export type Orientation = 'portrait' | 'landscape_left' | 'landscape_right';

export interface Display extends Size {
  /** The status bar fills the top inset, and the system's gesture strip the bottom one. */
  safe: { top: number; bottom: number; side: number };
  keyboardHeight: number;
}

/** What a face tells the model about the phone it stands for. Lengths are in points. */
export interface Hardware {
  model: string;
  system: string;
  systemVersion: string;
  /** Pixels to a point. */
  scale: number;
  portrait: Display;
  landscape: Display;
  homeAppId: string;
  settingsAppId: string;
  /** Whether a slider jumps to a finger anywhere on its track. */
  slidersJump?: boolean;
  /** Puts an app's request for a permission into the system's own words and buttons. */
  wordPrompt?: (request: Alert, app: App) => Alert;
}
