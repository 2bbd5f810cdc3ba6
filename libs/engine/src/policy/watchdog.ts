import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { ErrorCode, Policy } from '#contract';

const MOVES_REMEMBERED = 1000;
/** The caller asked for something that the screen or the policy does not offer. A phone's own trouble is not among them. */
const MISTAKES: ErrorCode[] = ['not_found', 'ambiguous', 'not_actionable', 'stale', 'expect_failed', 'not_allowed'];

/** Notices an agent that gets nowhere. Each method that judges gives the reason for a halt, if there is one. */
export class Watchdog {
  private failures = 0;
  private readonly known = new LRUCache<string, true>({ max: MOVES_REMEMBERED });
  /** How often each move has been made since the last one that was new. */
  private readonly repeats = new Map<string, number>();

  failed(code: ErrorCode, { haltAfterFailures }: Policy): string | undefined {
    if (!MISTAKES.includes(code)) return undefined;
    this.failures += 1;
    return this.failures >= haltAfterFailures ? `${this.failures} actions in a row failed.` : undefined;
  }

  /**
   * `move` is an action together with the screen that it was made on. Paging and counting make new moves all the
   * time, and going round in a circle of any length makes none.
   */
  succeeded(move: unknown, { haltAfterRepeats }: Policy): string | undefined {
    this.failures = 0;
    if (move === undefined) return undefined;
    const key = createHash('sha1').update(JSON.stringify(move)).digest('base64');
    if (!this.known.has(key)) this.repeats.clear();
    this.known.set(key, true);
    const count = (this.repeats.get(key) ?? 0) + 1;
    this.repeats.set(key, count);
    if (count < haltAfterRepeats) return undefined;
    return `The same action was done on the same screen ${count} times, with nothing new in between.`;
  }

  /** Whoever waits between tries is polling, and not lost. */
  waited(): void {
    this.repeats.clear();
  }

  reset(): void {
    this.failures = 0;
    this.repeats.clear();
  }
}
