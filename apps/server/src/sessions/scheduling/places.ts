import type { Board, Request } from './board.js';
import { overdueOn, type Plan } from './matcher.js';
import type { Pool } from './pools.js';
import { isWorking } from './rules.js';
import { Turns } from './turns.js';

/** For each pool, the turns of those who wait for it, rising. */
type Lines = Map<Pool, number[]>;

function countBelow(rising: number[], bound: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rising[middle] as number) < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The order in which the waiting would be served if nothing else happened. */
export class Places {
  /** In the order of their turns. */
  readonly waiting: Request[] = [];
  private readonly turnOf = new Map<string, number>();
  /** Those who wait for a phone that is away stand in nobody else's way. */
  private readonly lines: Record<'moving' | 'stuck', Lines> = { moving: new Map(), stuck: new Map() };

  constructor(
    private readonly board: Board,
    plan: Plan,
    private readonly isMoving: (request: Request) => boolean,
  ) {
    const turns = new Turns(board);
    const granted = new Set(plan.grants.map(({ request }) => request));
    for (const request of turns.order(overdueOn(board, isMoving), board.queue)) {
      const moves = isMoving(request);
      if (moves) turns.charge(request, request.selectors.length);
      if (!granted.has(request)) this.add(request, moves ? this.lines.moving : this.lines.stuck);
    }
  }

  /** A place counts those who come first for the device with the shortest line, in the pool where that is longest. */
  of(id: string): { request: Request; position: number } | undefined {
    const turn = this.turnOf.get(id);
    if (turn === undefined) return undefined;
    const request = this.waiting[turn] as Request;
    const moves = this.isMoving(request);
    const { devices, pools } = this.board;

    const ahead = new Int32Array(devices.length);
    for (const [pool, line] of moves ? this.lines.moving : this.lines.stuck) {
      const count = countBelow(line, turn);
      if (count === 0) continue;
      for (const device of pool) (ahead[device] as number) += count;
    }
    const awaited = devices.map((device) => isWorking(device) === moves);
    const shortest = pools.of(request).map((pool) => {
      const lengths = pool.filter((device) => awaited[device]).map((device) => ahead[device] as number);
      return lengths.length > 0 ? Math.min(...lengths) : 0;
    });
    return { request, position: Math.max(0, ...shortest) + 1 };
  }

  private add(request: Request, lines: Lines): void {
    const turn = this.waiting.push(request) - 1;
    this.turnOf.set(request.id, turn);
    for (const pool of this.board.pools.of(request)) {
      const line = lines.get(pool);
      if (!line) lines.set(pool, [turn]);
      else if (line.at(-1) !== turn) line.push(turn);
    }
  }
}
