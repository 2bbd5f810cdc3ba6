import { Injectable } from '@nestjs/common';
import type { SessionQuery } from '#contract';
import type { Principal } from '../auth/principal.js';
import type { SessionState } from '../generated/enums.js';
import { Database } from '../infrastructure/database/database.js';
import { type Claim, isPersonal } from './scheduling/rules.js';
import { Scheduler } from './scheduling/scheduler.js';
import { ownedBy, SessionStore, WITH_LEASES } from './session-store.js';
import { type SessionView, viewOf } from './session-view.js';

const STATES: Record<SessionQuery['state'], SessionState[]> = {
  live: ['queued', 'active'],
  queued: ['queued'],
  active: ['active'],
  over: ['ended', 'expired'],
};

/** A project's sessions, as far as the caller may see them. Listing one keeps nothing alive. */
@Injectable()
export class SessionLists {
  constructor(
    private readonly database: Database,
    private readonly store: SessionStore,
    private readonly scheduler: Scheduler,
  ) {}

  async page(caller: Principal, query: SessionQuery): Promise<{ items: SessionView[]; next?: number }> {
    const { state, mine, limit, after } = query;
    const isNewestFirst = state === 'over';
    const rows = await this.database.session.findMany({
      where: {
        ...(mine ? ownedBy(caller) : await this.store.visibleTo(caller)),
        state: { in: STATES[state] },
        ticket: isNewestFirst ? { lt: after } : { gt: after },
      },
      include: WITH_LEASES,
      orderBy: { ticket: isNewestFirst ? 'desc' : 'asc' },
      take: limit + 1,
    });
    const shown = rows.slice(0, limit);
    const survey = shown.some((row) => row.state === 'queued') ? await this.scheduler.surveyAnew() : undefined;
    return {
      items: shown.map((row) => viewOf(row, survey?.standingOf(row.id))),
      next: rows.length > limit ? Number(shown.at(-1)?.ticket) : undefined,
    };
  }

  async queue(caller: Principal, limit: number): Promise<{ items: SessionView[]; total: number }> {
    const survey = await this.scheduler.survey();
    const personal = new Set(survey.board.devices.filter(isPersonal).map(({ id }) => id));
    const isVisible = ({ projectId, owner, selectors }: Claim): boolean =>
      projectId === caller.projectId &&
      (owner === caller.subject || !selectors.some(({ id }) => id && personal.has(id)));
    const waiting = survey.places.waiting.filter(isVisible);

    const ids = waiting.slice(0, limit).map(({ id }) => id);
    const rows = await this.database.session.findMany({ where: { id: { in: ids }, state: 'queued' } });
    const byId = new Map(rows.map((row) => [row.id, { ...row, leases: [] }]));
    const items = ids.flatMap((id) => byId.get(id) ?? []).map((row) => viewOf(row, survey.standingOf(row.id)));
    return { items, total: waiting.length };
  }
}
