import type { Android } from '../android.js';
import type { Runner } from './runner.js';
import type { Session } from './session.js';

export interface Call {
  android: Android;
  runner: Runner;
  session: Session;
  body: unknown;
  /** The path's `:name` parts, in order. */
  parameters: string[];
}

/** Handlers by method and by the path after `/session/:id`. What one returns is the reply's `value`. */
export type Routes = Record<string, (call: Call) => unknown>;
