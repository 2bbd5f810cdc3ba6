import { Injectable } from '@nestjs/common';
import type { LeaseGrant, Selectable } from '#contract';
import type { Principal } from '../auth/principal.js';
import type { Device, Lease, Session } from '../generated/client.js';
import { ApiError, notFound } from '../http/api-error.js';
import { RowCache } from '../infrastructure/cache.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';

export type HeldLease = Lease & { device: Device };
export type SessionRow = Session & { leases: HeldLease[] };

export const WITH_LEASES = { leases: { include: { device: true }, orderBy: { slot: 'asc' } } } as const;

export function grantOf({ id, device, epoch, apps }: HeldLease): LeaseGrant {
  return { leaseId: id, serial: device.serial, epoch, ...(apps.length > 0 && { apps }) };
}

export function selectable({ id, name, platform, kind, model, osVersion, tags }: Device): Selectable {
  return { id, name, platform, kind, model: model ?? undefined, osVersion: osVersion ?? undefined, tags };
}

/** The sessions that a caller may reach. A run's own session is never among them. */
export function ownedBy({ projectId, subject }: Principal): { projectId: string; owner: string; runId: null } {
  return { projectId, owner: subject, runId: null };
}

/** Reads sessions on a caller's behalf, and tells every copy when one changes. */
@Injectable()
export class SessionStore {
  private readonly cache: RowCache<SessionRow>;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
  ) {
    this.cache = new RowCache(cluster, 'session', (id) => this.load(id));
  }

  /** Awaits no query once it is known. Its idle clock may be behind. */
  async cached(caller: Principal, id: string): Promise<SessionRow> {
    return this.allowed(caller, id, await this.cache.get(id));
  }

  async fresh(caller: Principal, id: string): Promise<SessionRow> {
    const session = this.allowed(caller, id, await this.load(id));
    if (session.state === 'active') this.cache.prime(id);
    return session;
  }

  announce({ id, runId }: Pick<Session, 'id' | 'runId'>): void {
    this.cluster.announce('session', id);
    this.cluster.publish('board');
    if (runId) this.jobs.add('advance-run', { runId });
  }

  private load(id: string): Promise<SessionRow | null> {
    return this.database.session.findUnique({ where: { id }, include: WITH_LEASES });
  }

  private allowed(caller: Principal, id: string, session: SessionRow | null): SessionRow {
    if (caller.sessionId && caller.sessionId !== id) {
      throw new ApiError(403, 'forbidden', 'That token opens another session.');
    }
    const { projectId, owner, runId } = ownedBy(caller);
    if (session?.projectId !== projectId || session.owner !== owner || session.runId !== runId) {
      throw notFound('session', id);
    }
    return session;
  }
}
