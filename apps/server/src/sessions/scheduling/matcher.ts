// Who gets which device. Pure functions of the board.
import { type Board, isWithinLimit, type Request, shareOf } from './board.js';
import { type Candidate, type Claim, isShared, isWorking } from './rules.js';
import { Stock } from './stock.js';
import { Turns } from './turns.js';

export interface Grant {
  request: Request;
  /** One for each selector. */
  devices: Candidate[];
  isOverdue: boolean;
}

export interface Plan {
  grants: Grant[];
  /** Whether a free phone is kept for a request that waits for more. Once the grants count, it may go to another. */
  keepsAny: boolean;
}

/** After this long a project's oldest request goes first. It is also the time between two such turns of a project. */
export const OVERDUE_MS = 10 * 60_000;

/** Whether the enrolled devices could serve a claim if all were free and well. */
export function couldEverServe(board: Board, claim: Claim): boolean {
  return isWithinLimit(board, claim) && new Stock(board.devices.map(() => true)).fills(board.pools.of(claim));
}

/** Tells whether a request waits only for other sessions to end, and not for a phone to come back. */
export function movementOn(board: Board): (request: Request) => boolean {
  const working = new Stock(board.devices.map(isWorking));
  return (request) => isWithinLimit(board, request) && working.fills(board.pools.of(request));
}

/** At most one for each project, so that a long backlog does not undo priorities and shares. The oldest comes first. */
export function overdueOn(board: Board, isMoving: (request: Request) => boolean): Request[] {
  const dueBefore = board.now - OVERDUE_MS;
  const byProject = new Map<string, Request>();
  for (const request of board.queue) {
    if (request.askedAt > dueBefore) break;
    if (byProject.has(request.projectId) || shareOf(board, request.projectId).rescuedAt > dueBefore) continue;
    if (isMoving(request)) byProject.set(request.projectId, request);
  }
  return [...byProject.values()];
}

/**
 * Serves requests in turn, each with all its devices or none. One that waits for several keeps the free ones that it
 * needs, unless an earlier one is waiting for the rest. One that waits for a phone that is away blocks nobody.
 */
export function match(board: Board): Plan {
  const { devices, holders, pools } = board;
  const plan: Plan = { grants: [], keepsAny: false };
  const free = new Stock(devices.map(({ id, state }) => state === 'ready' && !holders.has(id)));
  if (free.size === 0) return plan;
  const unclaimed = new Stock(devices.map(isWorking));
  const wantsFree = (request: Request): boolean => pools.of(request).some((pool) => free.hasAnyOf(pool));
  const isMoving = movementOn(board);
  const overdue = overdueOn(board, isMoving);
  const turns = new Turns(board);

  for (const request of turns.order(overdue, board.queue.filter(wantsFree))) {
    if (free.size === 0) break;
    const wanted = pools.of(request);
    const isOverdue = overdue.includes(request);
    if (!isOverdue && !(wantsFree(request) && isMoving(request))) continue;
    if (!turns.hasRoomFor(request)) {
      turns.charge(request, 0);
      continue;
    }
    if (!unclaimed.fills(wanted)) {
      if (isOverdue) turns.charge(request, 0);
      continue;
    }

    const seats = free.seat(wanted);
    const seated = seats.map((index) => devices[index] as Candidate);
    for (const index of seats) free.remove(index);
    turns.charge(request, seated.filter(isShared).length);
    if (seats.length === wanted.length) {
      plan.grants.push({ request, devices: seated, isOverdue });
      continue;
    }
    plan.keepsAny ||= seats.length > 0;
    for (const index of wanted.flat()) {
      if (!free.has(index)) unclaimed.remove(index);
    }
  }
  return plan;
}

/** Whether a run would lose its phone to another request if it gave it up now and asked for it again at once. */
export function wouldLose(board: Board, holder: Request, deviceId: string): boolean {
  const holders = new Map(board.holders);
  holders.delete(deviceId);
  const again = { ...holder, selectors: [{ id: deviceId }], askedAt: board.now };
  // It keeps its age against its project's later runs, or they would swap phones after every script.
  const isRival = ({ runId, projectId, priority, askedAt }: Request): boolean => {
    if (runId === holder.runId) return false;
    const isLikeIt = runId !== null && projectId === holder.projectId && priority === holder.priority;
    return !isLikeIt || askedAt < Math.max(holder.askedAt, board.now - OVERDUE_MS);
  };
  const { grants } = match({ ...board, holders, queue: [...board.queue.filter(isRival), again] });
  return !grants.some(({ request }) => request === again);
}
