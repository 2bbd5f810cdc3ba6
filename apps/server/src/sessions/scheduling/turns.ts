import { type Board, type Request, shareOf } from './board.js';
import { isShared } from './rules.js';

interface Account {
  /** The phones that it holds, and how many of those other projects could have had. */
  held: number;
  shared: number;
  servedAt: number;
}

interface Line {
  account: Account;
  /** The newest first, so that the next is taken from the end. */
  requests: Request[];
}

function oldestOf({ requests }: Line): Request {
  return requests.at(-1) as Request;
}

function comesBefore(line: Line, other: Line): boolean {
  const lead =
    other.account.shared - line.account.shared ||
    other.account.servedAt - line.account.servedAt ||
    oldestOf(other).askedAt - oldestOf(line).askedAt;
  return lead > 0;
}

/** Whose turn it is: by priority, then the project that holds fewest and was served longest ago, then age. */
export class Turns {
  private readonly accounts = new Map<string, Account>();
  private clock: number;

  constructor(private readonly board: Board) {
    this.clock = board.now;
    for (const { servedAt } of board.shares.values()) this.clock = Math.max(this.clock, servedAt);
    for (const device of board.devices) {
      const holder = board.holders.get(device.id);
      if (!holder) continue;
      const account = this.accountOf(holder);
      account.held += 1;
      if (isShared(device)) account.shared += 1;
    }
  }

  heldBy(projectId: string): number {
    return this.accountOf(projectId).held;
  }

  hasRoomFor({ projectId, selectors }: Request): boolean {
    return this.heldBy(projectId) + selectors.length <= (shareOf(this.board, projectId).limit ?? Infinity);
  }

  /** Sets room aside for a request under its project's limit, and counts the shared phones that it takes. */
  charge({ projectId, selectors }: Request, shared: number): void {
    const account = this.accountOf(projectId);
    account.held += selectors.length;
    account.shared += shared;
    if (shared === 0) return;
    this.clock += 1;
    account.servedAt = this.clock;
  }

  /** `requests` are in order of arrival. What is charged for one decides which comes next. */
  *order(first: Request[], requests: Request[]): Generator<Request> {
    yield* first;
    const levels = new Map<number, Map<string, Line>>();
    for (const request of requests.toReversed()) {
      if (first.includes(request)) continue;
      const { priority, projectId } = request;
      const level = levels.get(priority) ?? new Map<string, Line>();
      const line = level.get(projectId) ?? { account: this.accountOf(projectId), requests: [] };
      if (line.requests.push(request) === 1) levels.set(priority, level.set(projectId, line));
    }
    for (const [, level] of [...levels].sort(([lower], [higher]) => higher - lower)) {
      let lines = [...level.values()];
      while (lines.length > 0) {
        const next = lines.reduce((best, line) => (comesBefore(line, best) ? line : best));
        yield next.requests.pop() as Request;
        if (next.requests.length === 0) lines = lines.filter((line) => line !== next);
      }
    }
  }

  private accountOf(projectId: string): Account {
    let account = this.accounts.get(projectId);
    if (!account) {
      account = { held: 0, shared: 0, servedAt: shareOf(this.board, projectId).servedAt };
      this.accounts.set(projectId, account);
    }
    return account;
  }
}
