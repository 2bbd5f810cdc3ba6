import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { LIMITS, REPORT_NAMES, type Run, type StepResult } from '#contract';
import type { Principal } from '../auth/principal.js';
import type { Prisma } from '../generated/client.js';
import { ApiError, notFound } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { leaseObject, ObjectStore, runObject } from '../infrastructure/objects/object-store.js';
import { Dispatcher } from './dispatching/dispatcher.js';
import type { ParsedRunRequest } from './planning/plan.js';
import { Submissions } from './planning/submissions.js';
import { RunStore } from './run-store.js';
import { endAttempts } from './verdicts.js';

@Injectable()
export class RunsService {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly objects: ObjectStore,
    private readonly store: RunStore,
    private readonly submissions: Submissions,
    private readonly dispatcher: Dispatcher,
  ) {}

  async submit(caller: Principal, request: ParsedRunRequest): Promise<Run> {
    const id = await this.submissions.submit(caller, request);
    await this.dispatcher.advance(id);
    return this.get(caller, id);
  }

  /** Without `after`, it waits for the run to finish. */
  async watch(
    caller: Principal,
    id: string,
    after: number | undefined,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Run> {
    const row = await this.cluster.watch({
      topics: [`run:${id}`],
      waitMs: seconds * 1000,
      signal,
      read: () => this.store.find(caller, id),
      until: (run) => run.finishedAt !== null || run.revision > (after ?? Infinity),
    });
    return this.store.view(row);
  }

  async cancel(caller: Principal, id: string): Promise<Run> {
    const { owner } = await this.store.find(caller, id);
    if (owner !== caller.subject && !caller.rights.includes('admin')) {
      throw new ApiError(403, 'forbidden', "Only whoever started a run, or the project's admin, may cancel it.");
    }
    await this.cancelAll({ id }, 'The run was cancelled.');
    return this.get(caller, id);
  }

  /** Releasing the phones stops the scripts that are running, so that waits for no job. */
  async cancelAll(where: Prisma.RunWhereInput, reason: string): Promise<void> {
    const runs = await this.database.run.findMany({ where: { AND: [where, { verdict: null }] }, select: { id: true } });
    for (const { id } of runs) {
      await this.store.change(id, {}, (change) => endAttempts(change, {}, { state: 'cancelled', reason }));
      await this.dispatcher.advance(id);
    }
  }

  async steps(caller: Principal, id: string, attemptId: string, after?: number): Promise<StepResult[]> {
    await this.store.find(caller, id);
    const isKnown = await this.database.attempt.count({ where: { id: attemptId, runId: id } });
    if (!isKnown) throw notFound('attempt', attemptId);
    return this.store.steps(attemptId, LIMITS.stepPage, after);
  }

  async artifact(caller: Principal, id: string, name: string): Promise<Readable> {
    const run = await this.store.find(caller, id);
    if (run.finishedAt && REPORT_NAMES.some((report) => report === name))
      return this.objects.read(runObject(run, name));
    const attempt = await this.database.attempt.findFirst({
      where: { runId: id, steps: { some: { picture: name } } },
      select: { lease: true },
    });
    const picture = attempt?.lease && (await this.objects.get(leaseObject(attempt.lease, name)));
    if (!picture) throw notFound('artifact', `${id}/${name}`);
    return Readable.from(picture);
  }

  private async get(caller: Principal, id: string): Promise<Run> {
    return this.store.view(await this.store.find(caller, id));
  }
}
