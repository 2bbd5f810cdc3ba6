import type { Build } from '#contract';
import { FarmError } from './farm-error.js';
import type { Content, Rest } from './rest.js';

export class BuildsClient {
  constructor(private readonly rest: Rest) {}

  /** Nothing if the project does not have it. Asking keeps it from expiring. */
  find(sha256: string, signal?: AbortSignal): Promise<Build | undefined> {
    return this.rest.json<Build>('GET', ['builds', sha256], { signal }).catch((error: unknown) => {
      if (error instanceof FarmError && error.code === 'not_found') return undefined;
      throw error;
    });
  }

  /** Safe to send again. A run's request then names it by this hash. */
  store(sha256: string, content: Content, signal?: AbortSignal): Promise<Build> {
    return this.rest.json('PUT', ['builds', sha256], { content, signal });
  }
}
