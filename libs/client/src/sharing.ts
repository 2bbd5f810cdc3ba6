import type { Queue, Quota, QuotaChange, SessionPage, SessionQuery, Usage, UsageQuery } from '#contract';
import type { Rest } from './rest.js';

/** Who holds the phones, who waits for them, and what each project may have. */
export class SharingClient {
  constructor(private readonly rest: Rest) {}

  /** One page of the project's sessions. */
  sessions(query: Partial<SessionQuery> = {}): Promise<SessionPage> {
    return this.rest.json('GET', ['sessions'], { query });
  }

  queue(limit?: number): Promise<Queue> {
    return this.rest.json('GET', ['queue'], { query: { limit } });
  }

  quotas(): Promise<Quota[]> {
    return this.rest.list(['quotas']);
  }

  changeQuota(projectId: string, change: QuotaChange): Promise<Quota> {
    return this.rest.json('PATCH', ['quotas', projectId], { body: change });
  }

  usage(query: Partial<UsageQuery> = {}): Promise<Usage[]> {
    return this.rest.list(['usage'], { query });
  }
}
