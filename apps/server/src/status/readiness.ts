import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { ObjectStore } from '../infrastructure/objects/object-store.js';
import { within } from '../infrastructure/timing.js';

const CHECK_TIMEOUT_MS = 4000;

@Injectable()
export class Readiness {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly objects: ObjectStore,
  ) {}

  async check(): Promise<void> {
    const checks = Object.entries<Promise<unknown>>({
      'the database': this.database.$queryRaw`SELECT 1`,
      'the queue': this.jobs.check(),
      'the object store': this.objects.check(),
    });
    const outcomes = await Promise.allSettled(checks.map(([, check]) => within(CHECK_TIMEOUT_MS, check)));
    const silent = checks.filter((_check, index) => outcomes[index]?.status === 'rejected').map(([name]) => name);
    if (silent.length > 0) throw new ApiError(503, 'unavailable', `No answer from ${silent.join(' or ')}.`);
  }
}
