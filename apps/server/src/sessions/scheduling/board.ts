import type { Pools } from './pools.js';
import type { Candidate, Claim } from './rules.js';

/** A queued session. None of this changes while it waits. */
export interface Request extends Claim {
  id: string;
  runId: string | null;
  priority: number;
  /** Like every time on the board, in milliseconds since 1970. */
  askedAt: number;
}

export interface Share {
  /** The most phones that the project holds at once. */
  limit: number | null;
  reserved: string[];
  maxPriority: number;
  /** Its last grant, and its last grant to an overdue request. */
  servedAt: number;
  rescuedAt: number;
}

const USUAL_SHARE: Share = { limit: null, reserved: [], maxPriority: 0, servedAt: 0, rescuedAt: 0 };

/** All that decides who gets which device, at one moment. */
export interface Board {
  now: number;
  devices: Candidate[];
  pools: Pools;
  /**
   * For each device that is leased or being cleaned, the project that it counts against. That is none for one whose
   * clean-up waits for it to come back, which it may never do.
   */
  holders: Map<string, string | null>;
  /** In order of arrival. */
  queue: Request[];
  shares: Map<string, Share>;
}

export function shareOf({ shares }: Pick<Board, 'shares'>, projectId: string): Share {
  return shares.get(projectId) ?? USUAL_SHARE;
}

export function isWithinLimit(board: Board, { projectId, selectors }: Claim): boolean {
  return selectors.length <= (shareOf(board, projectId).limit ?? Infinity);
}
