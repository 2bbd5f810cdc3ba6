// What has had its time, and the statements that delete it. Only what is named here is ever removed.
import type { Prisma } from '../generated/client.js';
import type { Transaction } from '../infrastructure/database/database.js';
import type { Settings } from '../infrastructure/settings.js';

/** A lease that is still being cleaned keeps its phone from others, however long ago its session ended. */
const IS_OVER = { endedAt: { not: null }, leases: { every: { state: 'released' } }, uploads: { none: {} } } as const;

export function expiredRuns(before: Date): Prisma.RunWhereInput {
  return { finishedAt: { lt: before }, sessions: { every: IS_OVER } };
}

/** A run's sessions go with the run, whose pictures are stored by their leases. */
export function expiredSessions(before: Date): Prisma.SessionWhereInput {
  return { ...IS_OVER, endedAt: { lt: before }, runId: null };
}

export async function deleteSessions(tx: Transaction, ids: string[]): Promise<number> {
  const where = { sessionId: { in: ids } };
  await tx.call.deleteMany({ where });
  await tx.lease.deleteMany({ where });
  return (await tx.session.deleteMany({ where: { id: { in: ids } } })).count;
}

export async function deleteRun(tx: Transaction, runId: string, sessionIds: string[]): Promise<number> {
  // First, so that its attempts have gone with it before their leases do.
  const { count } = await tx.run.deleteMany({ where: { id: runId } });
  await deleteSessions(tx, sessionIds);
  return count;
}

interface LooseRows {
  table: string;
  /** The time that its age counts from. A row without one is kept. */
  since: string;
  keptAs: keyof Settings['keepMs'];
  unless?: string;
}

/** Rows that no kept row names. What is made from a token ends with it, so a dead token's children are dead too. */
export const LOOSE_ROWS: LooseRows[] = [
  { table: 'Token', since: 'expiresAt', keptAs: 'sessions' },
  { table: 'Delivery', since: 'createdAt', keptAs: 'sessions', unless: '"dueAt" IS NOT NULL' },
  { table: 'FleetEvent', since: 'at', keptAs: 'audit' },
  { table: 'AuditEntry', since: 'at', keptAs: 'audit' },
];

export function deleteLooseRows(tx: Transaction, rows: LooseRows, before: Date, limit: number): Promise<number> {
  const { table, since, unless = 'false' } = rows;
  const expired = `SELECT ctid FROM "${table}" WHERE "${since}" < $1 AND NOT (${unless}) LIMIT $2`;
  return tx.$executeRawUnsafe(`DELETE FROM "${table}" WHERE ctid = ANY(ARRAY(${expired}))`, before, limit);
}
