// A freed phone waits for these readings, so each is one statement.
import { LIMITS } from '#contract';
import type { Attempt, Session } from '../../generated/client.js';
import type { Transaction } from '../../infrastructure/database/database.js';

export type Queued = Pick<Attempt, 'id' | 'position' | 'variant' | 'pool' | 'avoid'>;
export type Running = Pick<Attempt, 'id' | 'position' | 'variant' | 'bootId' | 'accepted'>;

/** One of a run's sessions. Its number, modulo the count of pools, is its pool. */
export interface Lane extends Pick<Session, 'id' | 'lane' | 'state' | 'reason' | 'avoid' | 'idleAt' | 'endsAt'> {
  leaseId: string | null;
  deviceId: string | null;
  hostId: string | null;
  running: Running | null;
  hasServed: boolean;
  hadFault: boolean;
  isUntidy: boolean;
}
export type HeldLane = Lane & { leaseId: string; deviceId: string; hostId: string };

export function isHeld(lane: Lane): lane is HeldLane {
  return lane.state === 'active';
}

/** The live ones, and those that ended under a running attempt. */
export function readLanes(tx: Transaction, runId: string, untidy: number[]): Promise<Lane[]> {
  return tx.$queryRaw`
    SELECT s.id, s.lane, s.state, s.reason, s.avoid, s."idleAt", s."endsAt",
           l.id AS "leaseId", l."deviceId", d."hostId",
           CASE WHEN a.id IS NOT NULL THEN json_build_object(
             'id', a.id, 'position', a.position, 'variant', a.variant, 'bootId', a."bootId", 'accepted', a.accepted
           ) END AS running,
           EXISTS (SELECT FROM "Attempt" WHERE "leaseId" = l.id) AS "hasServed",
           EXISTS (SELECT FROM "Attempt" WHERE "leaseId" = l.id AND state = 'infra') AS "hadFault",
           EXISTS (SELECT FROM "Attempt" WHERE "leaseId" = l.id AND position = ANY(${untidy}::int[])) AS "isUntidy"
    FROM "Session" s
    LEFT JOIN "Lease" l ON l."sessionId" = s.id
    LEFT JOIN "Device" d ON d.id = l."deviceId"
    LEFT JOIN "Attempt" a ON a."leaseId" = l.id AND a.state = 'running'
    WHERE s."runId" = ${runId} AND (s."endedAt" IS NULL OR a.id IS NOT NULL)
    ORDER BY s.ticket`;
}

/** The front of each pool's line: of a sequence only the next, and otherwise as many as could be given phones. */
export function readQueued(tx: Transaction, runId: string, pools: { inOrder: boolean }[]): Promise<Queued[]> {
  const lengths = pools.map(({ inOrder }) => (inOrder ? 1 : LIMITS.phonesPerRun));
  return tx.$queryRaw`
    SELECT a.id, a.position, a.variant, a.pool, a.avoid
    FROM unnest(${lengths}::int[]) WITH ORDINALITY AS pools(length, place),
      LATERAL (
        SELECT * FROM "Attempt" WHERE "runId" = ${runId} AND state = 'queued' AND pool = (place - 1)::int
        ORDER BY rank LIMIT pools.length
      ) a
    ORDER BY a.rank`;
}

/** Why the pool's latest session gave up, if it waited in vain for a phone that is away. */
export async function whyUnserved(
  tx: Transaction,
  runId: string,
  pool: number,
  pools: number,
): Promise<string | undefined> {
  const [latest] = await tx.$queryRaw<{ reason: string | null; isUnserved: boolean }[]>`
    SELECT reason, state = 'expired' AND "endsAt" IS NULL AS "isUnserved" FROM "Session"
    WHERE "runId" = ${runId} AND lane % ${pools} = ${pool}
    ORDER BY "endedAt" DESC NULLS FIRST LIMIT 1`;
  return latest?.isUnserved ? (latest.reason ?? 'No phone could take it.') : undefined;
}
