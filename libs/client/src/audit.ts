import type { AuditEntry, AuditExport, AuditPage } from '#contract';
import type { Rest } from './rest.js';

export class AuditClient {
  constructor(private readonly rest: Rest) {}

  /** Newest first. */
  list(page: AuditPage = {}): Promise<AuditEntry[]> {
    return this.rest.list(['audit'], { query: page });
  }

  /** Every entry that fits, oldest first, as it arrives. */
  export(query: AuditExport): AsyncIterable<Uint8Array> {
    return this.rest.chunks('GET', ['audit', 'export'], { query });
  }
}
