import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Session } from '#contract';
import { Subjects } from '../auth/subjects.js';
import { Settings } from '../infrastructure/settings.js';
import type { SessionView } from './session-view.js';

const NAME_KEPT_MS = 30_000;

/** Adds what REST shows of a session: its owner's name, and its link. */
@Injectable()
export class SessionPresenter {
  /** So that a granted phone seldom waits for a query that only names its holder. */
  private readonly names = new LRUCache<string, string>({ max: 10_000, ttl: NAME_KEPT_MS });

  constructor(
    private readonly settings: Settings,
    private readonly subjects: Subjects,
  ) {}

  async one(session: SessionView, authority: string): Promise<Session> {
    return (await this.all([session], authority))[0] as Session;
  }

  async all(sessions: SessionView[], authority: string): Promise<Session[]> {
    const names = new Map(sessions.map(({ owner }) => [owner, this.names.get(owner)]));
    const unknown = [...names.keys()].filter((owner) => names.get(owner) === undefined);
    for (const [owner, name] of await this.subjects.namesOf(unknown)) {
      names.set(owner, name);
      this.names.set(owner, name);
    }
    return sessions.map((session) => ({
      ...session,
      owner: { id: session.owner, name: names.get(session.owner) as string },
      mcpUrl: `${this.settings.originFor(authority)}/mcp/sessions/${session.id}`,
    }));
  }
}
