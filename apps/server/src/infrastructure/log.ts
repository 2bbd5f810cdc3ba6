import type { LoggerService } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** What waits in memory while stderr is a file on a full disk. Later lines are dropped. */
const BACKLOG_BYTES = 1024 * 1024;
/** A shorter password would be found in ordinary words, and masking those would give it away. */
const SHORTEST_MASKED = 8;

/** Nothing logs a secret on purpose. This is for the messages of libraries, which may quote their arguments. */
export function masked(line: string, secrets: string[]): string {
  let text = line;
  for (const secret of secrets) text = text.replaceAll(JSON.stringify(secret).slice(1, -1), '[secret]');
  return text.replace(/\btpy_\w+/g, '[token]').replace(/(:\/\/)[^\s/@"\\]+@/g, '$1[secret]@');
}

/** JSON lines on stderr. It also keeps track of work that nobody awaits, so that its failure is seen. */
export class Log {
  private readonly logger: Logger;
  private readonly running = new Set<Promise<unknown>>();

  /** A service that is down fails the same way many times a second. */
  private readonly recentFailures = new LRUCache<string, true>({ max: 100, ttl: 10_000 });

  constructor(level: string, { copyId, secrets = [] }: { copyId?: string; secrets?: string[] } = {}) {
    const long = secrets.filter((secret) => secret.length >= SHORTEST_MASKED);
    this.logger = pino(
      {
        level,
        base: { name: 'server', copyId },
        timestamp: stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
        hooks: { streamWrite: (line) => masked(line, long) },
      },
      // A log that cannot be written must not stop the farm.
      destination({ fd: 2, sync: true, maxLength: BACKLOG_BYTES }).on('error', () => {}),
    );
  }

  info(message: string, facts: object): void {
    this.logger.info(facts, message);
  }

  /** Only the stack is logged: database and Redis errors carry their arguments in other fields. */
  failure(doing: string, error: unknown, ids: object = {}): void {
    const failure = `${doing}: ${String(error)}`;
    if (this.recentFailures.has(failure)) return;
    this.recentFailures.set(failure, true);
    const stack = error instanceof Error ? error.stack : String(error);
    this.logger.error({ ...ids, error: stack }, `Failed while ${doing}`);
  }

  background(doing: string, work: Promise<unknown>, ids?: object): void {
    const tracked = work.catch((error) => this.failure(doing, error, ids)).finally(() => this.running.delete(tracked));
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
