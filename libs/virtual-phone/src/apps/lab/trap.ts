import type { AppRun, Page } from '../../model/app.js';
import type { ButtonOptions } from '../../ui/controls.js';
import type { Row } from '../../ui/row.js';

/** What a trap's page is built with. Every visit gets a new one. */
export interface Bench {
  run: AppRun;
  /** Shows `what` as the last thing that was hit. */
  hit(this: void, what: string): void;
  /** A button, and a row, that report their id when they are tapped. */
  target(this: void, id: string, label: string): ButtonOptions;
  row(this: void, id: string, title: string): Row;
  /** Runs `action` later, if the page is still showing. */
  after(this: void, ms: number, action: () => void): void;
}

export interface TrapPage extends Pick<Page, 'body'>, Partial<Pick<Page, 'kind' | 'action' | 'tabs' | 'pinned'>> {
  /** Runs once the page is on top. */
  opened?(): void;
}

export interface Trap {
  /** As in lab://NAME. */
  name: string;
  title: string;
  build(bench: Bench): TrapPage;
}

/** The numbers from 1 to `count`. */
export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}
