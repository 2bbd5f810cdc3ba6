import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import type { Run, runRequestSchema } from '#contract';
import type { Principal } from '../auth/principal.js';
import { notFound } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database, storable } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { leaseObject, type ObjectKey, ObjectStore, runObject } from '../infrastructure/objects/object-store.js';
import { Settings } from '../infrastructure/settings.js';
import { Releases } from '../sessions/scheduling/releases.js';
import { Scheduler } from '../sessions/scheduling/scheduler.js';
import { Dispatcher } from './dispatcher.js';
import { REPORT_NAMES, RunStore } from './run-store.js';
import { checkScript } from './scripts.js';

export type ParsedRunRequest = z.output<typeof runRequestSchema>;

const MOST_LISTED = 20;

@Injectable()
export class RunsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly objects: ObjectStore,
    private readonly scheduler: Scheduler,
    private readonly releases: Releases,
    private readonly store: RunStore,
    private readonly dispatcher: Dispatcher,
  ) {}

  async submit(caller: Principal, { scripts, device: selector, wait }: ParsedRunRequest): Promise<Run> {
    scripts.forEach(checkScript);
    const { projectId, subject: owner } = caller;
    await this.scheduler.refuseIfHopeless({ owner, selectors: [selector], apps: [] });

    const attempts = scripts.map((script, position) => ({
      id: newId('attempt'),
      projectId,
      position,
      name: script.name,
      file: script.file && storable(script.file),
      stepCount: script.steps.length,
      script: JSON.stringify(script),
    }));
    const waitMs = Math.max(wait * 1000, this.settings.clocks.hostTimeoutMs);
    const run = { id: newId('run'), projectId, owner, selector, waitMs };
    await this.database.run.create({
      data: {
        ...run,
        attempts: { createMany: { data: attempts } },
        sessions: { create: this.dispatcher.sessionFor(run) },
      },
      select: { id: true },
    });
    this.scheduler.announceRequest();
    return this.get(caller, run.id);
  }

  list({ projectId }: Principal): Promise<Run[]> {
    return this.store.read({ projectId }, MOST_LISTED);
  }

  async get({ projectId }: Principal, id: string): Promise<Run> {
    const [run] = await this.store.read({ id, projectId }, 1);
    if (!run) throw notFound('run', id);
    return run;
  }

  /** Without `after`, it waits for the run to finish. */
  async watch(
    caller: Principal,
    id: string,
    after: number | undefined,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Run> {
    await this.cluster.watch({
      topics: [`run:${id}`],
      waitMs: seconds * 1000,
      signal,
      read: () => this.database.run.findFirst({ where: { id, projectId: caller.projectId } }),
      until: (run) => !run || run.finishedAt !== null || run.revision > (after ?? Infinity),
    });
    return this.get(caller, id);
  }

  /** Releasing the phone stops the script that is running, so that waits for no job. */
  async cancel(caller: Principal, id: string): Promise<Run> {
    await this.get(caller, id);
    await this.store.end(id, {}, { state: 'cancelled', reason: 'The run was cancelled.' });
    await this.releases.end({ runId: id }, 'ended', 'Its run was cancelled.');
    return this.get(caller, id);
  }

  async artifact({ projectId }: Principal, id: string, name: string): Promise<Buffer> {
    const key = await this.keyOf(projectId, id, name);
    const content = key && (await this.objects.get(key));
    if (!content) throw notFound('artifact', `${id}/${name}`);
    return content;
  }

  private async keyOf(projectId: string, id: string, name: string): Promise<ObjectKey | undefined> {
    if (REPORT_NAMES.some((report) => report === name)) {
      const run = await this.database.run.findFirst({ where: { id, projectId, finishedAt: { not: null } } });
      return run ? runObject(run, name) : undefined;
    }
    const lease = await this.database.lease.findFirst({
      where: { projectId, session: { runId: id }, attempts: { some: { steps: { some: { picture: name } } } } },
    });
    return lease ? leaseObject(lease, name) : undefined;
  }
}
