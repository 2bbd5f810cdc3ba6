import { Injectable } from '@nestjs/common';
import type { Principal } from '../auth/principal.js';
import { ApiError, notFound } from '../http/api-error.js';
import { RowCache } from '../infrastructure/cache.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { type SessionRow, WITH_LEASES } from '../sessions/session-store.js';

/** The sessions that a person may pause and take over: their project's, but for runs and others' personal phones. */
@Injectable()
export class Supervision {
  private readonly sessions: RowCache<SessionRow>;

  constructor(database: Database, cluster: Cluster) {
    this.sessions = new RowCache<SessionRow>(cluster, 'session', (id) =>
      database.session.findUnique({ where: { id }, include: WITH_LEASES }),
    );
  }

  async sessionFor(person: Principal, id: string): Promise<SessionRow> {
    const session = await this.sessions.get(id);
    if (session?.projectId !== person.projectId || session.runId !== null) throw notFound('session', id);
    const isPrivate = session.leases.some(
      ({ device }) => device.mode !== 'dedicated' && device.owner !== person.subject,
    );
    if (isPrivate && session.owner !== person.subject) {
      throw new ApiError(403, 'forbidden', "That session is on someone else's personal phone.");
    }
    return session;
  }
}
