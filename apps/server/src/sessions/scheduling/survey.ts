import type { Board, Request } from './board.js';
import { whyWaiting } from './explanations.js';
import { match, movementOn, overdueOn, type Plan } from './matcher.js';
import type { Pool } from './pools.js';
import { isWorking } from './rules.js';
import { Turns } from './turns.js';

export interface Standing {
  /** 1 is next. */
  position: number;
  reason: string;
}

interface Place {
  request: Request;
  position: number;
}

/** What one board means for those who wait. Places are worked out for all at once, and only if one is asked for. */
export class Survey {
  readonly plan: Plan;
  readonly isMoving: (request: Request) => boolean;
  private readonly turns: Turns;
  private known?: Map<string, Place>;

  constructor(readonly board: Board) {
    this.plan = match(board);
    this.isMoving = movementOn(board);
    this.turns = new Turns(board);
  }

  /** The requests that go on waiting, by id, in the order of their turns. */
  get places(): Map<string, Place> {
    return (this.known ??= this.lineUp());
  }

  standingOf(id: string): Standing | undefined {
    const place = this.places.get(id);
    if (!place) return undefined;
    const { request, position } = place;
    const held = this.turns.hasRoomFor(request) ? undefined : this.turns.heldBy(request.projectId);
    return { position, reason: whyWaiting(this.board, request, this.isMoving(request), held) };
  }

  /** A place counts those who come first for the device that has the shortest line. */
  private lineUp(): Map<string, Place> {
    const { board } = this;
    const turns = new Turns(board);
    const granted = new Set(this.plan.grants.map(({ request }) => request));
    const working = board.devices.map(isWorking);
    const lines = new Lines(board.devices.length);
    const parts = { present: partOf((device) => working[device] === true), away: partOf((device) => !working[device]) };
    const places = new Map<string, Place>();

    for (const request of turns.order(overdueOn(board, this.isMoving), board.queue)) {
      const isMoving = this.isMoving(request);
      if (isMoving) turns.charge(request, request.selectors.length);
      if (granted.has(request)) continue;
      const wanted = board.pools.of(request).map(isMoving ? parts.present : parts.away);
      places.set(request.id, { request, position: lines.join(wanted) });
    }
    return places;
  }
}

/** Narrows pools to some of their devices, each pool once. */
function partOf(keeps: (device: number) => boolean): (pool: Pool) => Pool {
  const parts = new Map<Pool, Pool>();
  return (pool) => {
    if (!parts.has(pool)) parts.set(pool, pool.filter(keeps));
    return parts.get(pool) as Pool;
  };
}

/** How many wait for each device. */
class Lines {
  private readonly lengths: Int32Array;
  /** A request's pools may overlap, and it stands in each line once. */
  private readonly lastToJoin: Int32Array;
  private joined = 0;

  constructor(devices: number) {
    this.lengths = new Int32Array(devices);
    this.lastToJoin = new Int32Array(devices);
  }

  /** Joins the line of every device in the pools, and answers its place for the pool that will be longest in coming. */
  join(pools: Pool[]): number {
    const ahead = Math.max(0, ...pools.map((pool) => this.shortestOf(pool)));
    this.joined += 1;
    for (const pool of pools) {
      for (const device of pool) {
        if (this.lastToJoin[device] !== this.joined) (this.lengths[device] as number) += 1;
        this.lastToJoin[device] = this.joined;
      }
    }
    return ahead + 1;
  }

  private shortestOf(pool: Pool): number {
    let shortest = pool.length === 0 ? 0 : Infinity;
    for (const device of pool) shortest = Math.min(shortest, this.lengths[device] as number);
    return shortest;
  }
}
