import type { Keeping, Removed } from '#contract';
import type { Rest } from './rest.js';

export class UpkeepClient {
  constructor(private readonly rest: Rest) {}

  /** A tar archive of the whole farm, as it arrives. */
  backup(signal?: AbortSignal): AsyncIterable<Uint8Array> {
    return this.rest.chunks('POST', ['backup'], { signal });
  }

  retention(): Promise<Keeping> {
    return this.rest.json('GET', ['retention']);
  }

  prune(): Promise<Removed> {
    return this.rest.json('POST', ['retention', 'prune']);
  }
}
