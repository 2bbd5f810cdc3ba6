import { Injectable } from '@nestjs/common';
import type { LoggedCall } from '#contract';
import type { Principal } from '../../auth/principal.js';
import { type FreshEvent, HostJournal } from '../../fleet/host-journal.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { SessionStore } from '../session-store.js';

const MOST_LISTED = 10_000;

@Injectable()
export class CallLog {
  constructor(
    private readonly database: Database,
    private readonly store: SessionStore,
    journal: HostJournal,
  ) {
    journal.addReader(storeCalls);
  }

  /** The newest calls, oldest first. */
  async of(caller: Principal, sessionId: string): Promise<LoggedCall[]> {
    await this.store.readable(caller, sessionId);
    const rows = await this.database.call.findMany({
      where: { sessionId },
      orderBy: { id: 'desc' },
      take: MOST_LISTED,
    });
    return rows.reverse().map(({ entry }) => JSON.parse(entry) as LoggedCall);
  }
}

async function storeCalls(tx: Transaction, events: FreshEvent[]): Promise<void> {
  const data = events.flatMap(({ at, event, lease: { projectId, sessionId } }) => {
    if (event.type !== 'call') return [];
    const { tool, summary, code, durationMs } = event;
    const entry = JSON.stringify({ at, tool, summary, code, durationMs } satisfies LoggedCall);
    return [{ projectId, sessionId, entry }];
  });
  if (data.length > 0) await tx.call.createMany({ data });
}
