import type { AppRun, Tab } from '../../model/app.js';
import type { Trail } from './trails.js';
import type { Words } from './words.js';

export type TabName = 'trails' | 'map' | 'group' | 'profile';

/** What Trailhead knows from launch to exit. It stores nothing, so a fresh launch starts at the welcome page. */
export interface Visit {
  run: AppRun;
  words: Words;
  account?: { name: string; email: string };
  saved: Set<Trail>;
  tabs(selected: TabName): Tab[];
  /** Leaves the welcome pages for the tabs. */
  enter(): void;
  /** Forgets everything and returns to the welcome page. */
  restart(): void;
}
