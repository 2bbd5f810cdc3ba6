import type { LoggerService } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { destination, type Logger, pino } from 'pino';

/** JSON lines on stderr. It also keeps track of work that nobody awaits, so that its failure is seen. */
export class Log {
  private readonly logger: Logger;
  private readonly running = new Set<Promise<unknown>>();

  /** A service that is down fails the same way many times a second. */
  private readonly recentFailures = new LRUCache<string, true>({ max: 100, ttl: 10_000 });

  constructor(level: string) {
    this.logger = pino({ level, base: { name: 'server' } }, destination({ fd: 2, sync: true }));
  }

  info(message: string, facts: object): void {
    this.logger.info(facts, message);
  }

  /** Only the stack is logged: database and Redis errors carry their arguments in other fields. */
  failure(doing: string, error: unknown): void {
    const failure = `${doing}: ${String(error)}`;
    if (this.recentFailures.has(failure)) return;
    this.recentFailures.set(failure, true);
    this.logger.error({ error: error instanceof Error ? error.stack : String(error) }, `Failed while ${doing}`);
  }

  background(doing: string, work: Promise<unknown>): void {
    const tracked = work.catch((error) => this.failure(doing, error)).finally(() => this.running.delete(tracked));
    this.running.add(tracked);
  }

  /** Resolves when the background work has ended, along with any that it started. */
  async drained(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  /** Work that is cut off by the shutdown fails, and that is no news. */
  mute(): void {
    this.logger.level = 'silent';
  }

  forNest(): LoggerService {
    return {
      log: (message) => this.logger.debug(String(message)),
      warn: (message) => this.logger.warn(String(message)),
      error: (message) => this.logger.error(String(message)),
    };
  }
}
