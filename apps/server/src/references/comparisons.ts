import { Injectable } from '@nestjs/common';
import { type ComparedPicture, type Comparison, LIMITS, type Reference, type RunComparison } from '#contract';
import type { Principal } from '../auth/principal.js';
import { ApiError, notFound } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';
import { leaseObject, ObjectStore } from '../infrastructure/objects/object-store.js';
import { stepView, visibleTo } from '../runs/run-store.js';
import { ReferenceStore } from './reference-store.js';

export interface StepPlace {
  id: string;
  attemptId: string;
  number: number;
}

/** The visual checks of runs. */
@Injectable()
export class Comparisons {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly references: ReferenceStore,
  ) {}

  async list(caller: Principal, runId: string, skip: number): Promise<RunComparison[]> {
    await this.runOf(caller, runId);
    const rows = await this.database.step.findMany({
      // Inside a text, these quotes would be escaped.
      where: { runId, attempt: { retried: false }, result: { contains: '"comparison":{' } },
      orderBy: [{ attemptId: 'asc' }, { number: 'asc' }],
      skip,
      take: LIMITS.referencePage,
    });
    return rows.flatMap((row) => {
      const { comparison } = stepView(row);
      return comparison ? { attemptId: row.attemptId, step: row.number, hasFailed: row.hasFailed, comparison } : [];
    });
  }

  async picture(caller: Principal, place: StepPlace, which: ComparedPicture): Promise<Buffer> {
    const { comparison, leaseId } = await this.find(caller, place);
    const { projectId } = caller;
    const name = comparison[which];
    if (name && which === 'reference') return this.references.picture(projectId, name);
    const png = name && leaseId && (await this.objects.get(leaseObject({ projectId, id: leaseId }, name)));
    if (!png) throw notFound(`${which} picture of step`, String(place.number));
    return png;
  }

  /** The run keeps its verdict. */
  async accept(caller: Principal, place: StepPlace): Promise<Reference> {
    const { comparison, row, privateTo } = await this.find(caller, place);
    if (!row.hasFailed || !comparison.actual) {
      throw new ApiError(409, 'not_failed', 'Only the picture of a visual check that failed can be accepted.');
    }
    const png = await this.picture(caller, place, 'actual');
    const saved = await this.references.save(
      { projectId: caller.projectId, privateTo },
      comparison,
      png,
      caller.subject,
    );
    const accepted = { by: saved.savedBy, at: saved.savedAt, sha256: saved.sha256 };
    await this.database.step.updateMany({
      where: { attemptId: place.attemptId, number: place.number },
      data: { result: JSON.stringify({ ...stepView(row), comparison: { ...comparison, accepted } }) },
    });
    return saved;
  }

  private async runOf(caller: Principal, id: string): Promise<{ owner: string; isPrivate: boolean }> {
    const where = { id, ...visibleTo(caller) };
    const run = await this.database.run.findFirst({ where, select: { owner: true, isPrivate: true } });
    if (!run) throw notFound('run', id);
    return run;
  }

  private async find(caller: Principal, { id: runId, attemptId, number }: StepPlace): Promise<ComparingStep> {
    const run = await this.runOf(caller, runId);
    const row = await this.database.step.findFirst({
      where: { runId, attemptId, number },
      include: { attempt: { select: { lease: { include: { device: true, session: true } } } } },
    });
    const comparison = row && stepView(row).comparison;
    if (!comparison) throw notFound('visual check at step', String(number));
    const { lease } = row.attempt;
    // The phone's mode may have changed since, either way.
    const isPersonal = run.isPrivate && (lease?.device.mode !== 'dedicated' || lease.session.personal);
    return { comparison, row, leaseId: lease?.id, privateTo: isPersonal ? run.owner : null };
  }
}

interface ComparingStep {
  comparison: Comparison;
  row: { hasFailed: boolean; result: string };
  leaseId?: string;
  privateTo: string | null;
}
