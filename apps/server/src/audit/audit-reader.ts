import { Injectable } from '@nestjs/common';
import { type AuditEntry, type AuditFilter, type AuditPage, LIMITS } from '#contract';
import type { Principal } from '../auth/principal.js';
import { Subjects } from '../auth/subjects.js';
import type { Prisma } from '../generated/client.js';
import { Database } from '../infrastructure/database/database.js';

/** A project's admin reads that project's entries, and a farm admin reads all. */
@Injectable()
export class AuditReader {
  constructor(
    private readonly database: Database,
    private readonly subjects: Subjects,
  ) {}

  async page(caller: Principal, { before, limit, ...filter }: AuditPage): Promise<AuditEntry[]> {
    return this.read({ ...(await this.where(caller, filter)), id: { lt: before } }, 'desc', limit);
  }

  /** Oldest first, a page at a time. */
  async *all(caller: Principal, filter: AuditFilter): AsyncIterable<AuditEntry> {
    const where = await this.where(caller, filter);
    let entries: AuditEntry[] = [];
    do {
      entries = await this.read({ ...where, id: { gt: entries.at(-1)?.id } }, 'asc', LIMITS.auditPage);
      yield* entries;
    } while (entries.length === LIMITS.auditPage);
  }

  private async where({ projectId, rights }: Principal, filter: AuditFilter): Promise<Prisma.AuditEntryWhereInput> {
    const { actor, action, outcome, session, run, device, since, until } = filter;
    return {
      projectId: rights.includes('operate') ? undefined : projectId,
      actor: actor && { in: [actor, ...(await this.usersCalled(actor))] },
      action,
      outcome,
      sessionId: session,
      runId: run,
      deviceId: device,
      at: { gte: since && new Date(since), lt: until && new Date(until) },
    };
  }

  private async usersCalled(name: string): Promise<string[]> {
    const users = await this.database.user.findMany({
      where: { OR: [{ username: name }, { name }] },
      select: { id: true },
    });
    return users.map(({ id }) => id);
  }

  private async read(where: Prisma.AuditEntryWhereInput, order: 'asc' | 'desc', take?: number): Promise<AuditEntry[]> {
    const rows = await this.database.auditEntry.findMany({ where, orderBy: { id: order }, take });
    const names = await this.subjects.namesOf(rows.map(({ actor }) => actor));
    return rows.map((row) => ({
      id: Number(row.id),
      at: row.at.toISOString(),
      project: row.projectId ?? undefined,
      actor: row.actor,
      actorName: names.get(row.actor) ?? row.actor,
      action: row.action,
      outcome: row.outcome,
      session: row.sessionId ?? undefined,
      run: row.runId ?? undefined,
      device: row.deviceId ?? undefined,
      details: JSON.parse(row.details) as AuditEntry['details'],
    }));
  }
}
