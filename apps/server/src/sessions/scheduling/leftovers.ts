import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database } from '../../infrastructure/database/database.js';
import { Log } from '../../infrastructure/log.js';
import { Settings } from '../../infrastructure/settings.js';

/** Has every copy drop the cached tokens of sessions that are over. It waits a tick, so as not to delay a hand-over. */
@Injectable()
export class Leftovers implements OnModuleDestroy {
  private readonly sessionIds: string[] = [];
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    settings: Settings,
    log: Log,
  ) {
    this.timer = setInterval(() => log.background('forgetting tokens', this.forget()), settings.clocks.tickMs).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  add(sessionId: string): void {
    this.sessionIds.push(sessionId);
  }

  private async forget(): Promise<void> {
    if (this.sessionIds.length === 0) return;
    const where = { sessionId: { in: this.sessionIds.splice(0) } };
    for (const { hash } of await this.database.token.findMany({ where, select: { hash: true } })) {
      this.cluster.publish('token', hash);
    }
  }
}
