import { Injectable } from '@nestjs/common';
import { Cluster } from '../infrastructure/cluster.js';
import { Log } from '../infrastructure/log.js';
import { Scheduler } from './scheduling/scheduler.js';
import type { SessionRow } from './session-store.js';
import { type SessionView, viewOf } from './session-view.js';

export interface Waiting {
  seconds: number;
  signal: AbortSignal;
  onQueued?: (session: SessionView) => void;
}

type Read = () => Promise<SessionRow>;

/** Even a caller who would not wait is better served by "active" in a moment than by "queued" for a free phone. */
const HAND_OVER_MS = 2000;

/** Holds the answers of those who wait. Each reads its own row only when there is news of it, however many wait. */
@Injectable()
export class WaitingRoom {
  constructor(
    private readonly cluster: Cluster,
    private readonly scheduler: Scheduler,
    private readonly log: Log,
  ) {}

  /** Answers once the session is no longer queued or, when time is up, with its place. */
  async wait(id: string, read: Read, { seconds, signal, onQueued }: Waiting): Promise<SessionView> {
    let isWaiting = true;
    const tell = async (row: SessionRow): Promise<void> => {
      const standing = await this.scheduler.standingOf(id);
      if (standing && isWaiting) onQueued?.(viewOf(row, standing));
    };
    const whileQueued = onQueued && ((row: SessionRow) => this.log.background('telling a place', tell(row)));
    const first = await this.watch(id, read, seconds * 1000, signal, whileQueued).finally(() => (isWaiting = false));
    if (first.state !== 'queued' || signal.aborted) return viewOf(first);

    const standing = await this.scheduler.standingOf(id);
    if (standing) return viewOf(first, standing);
    const row = await this.watch(id, read, HAND_OVER_MS, signal);
    return viewOf(row, row.state === 'queued' ? await this.scheduler.standingOf(id) : undefined);
  }

  private watch(
    id: string,
    read: Read,
    waitMs: number,
    signal: AbortSignal,
    whileQueued?: (row: SessionRow) => void,
  ): Promise<SessionRow> {
    const topic = `session:${id}` as const;
    let news = 0;
    let last: { row: SessionRow; news: number } | undefined;
    const unsubscribe = this.cluster.subscribe(topic, () => (news += 1));
    const readIfChanged = async (): Promise<SessionRow> => {
      if (last?.news !== news || !this.scheduler.seemsQueued(id)) last = { news, row: await read() };
      if (last.row.state === 'queued') whileQueued?.(last.row);
      return last.row;
    };
    return this.cluster
      .watch({ topics: [topic], waitMs, signal, read: readIfChanged, until: ({ state }) => state !== 'queued' })
      .finally(unsubscribe);
  }
}
