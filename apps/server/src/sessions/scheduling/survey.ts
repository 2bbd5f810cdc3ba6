import type { Board, Request } from './board.js';
import { whyWaiting } from './explanations.js';
import { match, movementOn, type Plan } from './matcher.js';
import { Places } from './places.js';
import { Turns } from './turns.js';

export interface Standing {
  /** 1 is next. */
  position: number;
  reason: string;
}

/** What one board means for those who wait. Places are worked out only if one is asked for. */
export class Survey {
  readonly plan: Plan;
  readonly isMoving: (request: Request) => boolean;
  private readonly turns: Turns;
  private ids?: Set<string>;
  private known?: Places;

  constructor(readonly board: Board) {
    this.plan = match(board);
    this.isMoving = movementOn(board);
    this.turns = new Turns(board);
  }

  get places(): Places {
    return (this.known ??= new Places(this.board, this.plan, this.isMoving));
  }

  has(id: string): boolean {
    return (this.ids ??= new Set(this.board.queue.map((request) => request.id))).has(id);
  }

  standingOf(id: string): Standing | undefined {
    const place = this.places.of(id);
    if (!place) return undefined;
    const { request, position } = place;
    const held = this.turns.hasRoomFor(request) ? undefined : this.turns.heldBy(request.projectId);
    return { position, reason: whyWaiting(this.board, request, this.isMoving(request), held) };
  }
}
