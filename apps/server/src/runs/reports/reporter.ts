import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Run } from '#contract';
import { Database } from '../../infrastructure/database/database.js';
import { Jobs } from '../../infrastructure/jobs.js';
import { ObjectStore, runObject } from '../../infrastructure/objects/object-store.js';
import { REPORT_NAMES, type ReportName, RunStore } from '../run-store.js';
import { htmlReport } from './html.js';

/** Stores the reports of a run whose attempts have all ended, and only then calls it finished. */
@Injectable()
export class Reporter implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly jobs: Jobs,
    private readonly store: RunStore,
  ) {}

  onModuleInit(): void {
    this.jobs.handle('report-run', ({ runId }) => this.report(runId));
  }

  private async report(id: string): Promise<void> {
    const where = { id, finishedAt: null };
    const row = await this.database.run.findFirst({ where });
    const [run] = await this.store.read(where, 1);
    if (!row || !run) return;

    const revision = run.revision + 1;
    const finished: Run = { ...run, state: 'finished', revision, artifacts: [...REPORT_NAMES, ...run.artifacts] };
    // The XML library is slow to load, and most starts never need it.
    const { junitReport } = await import('./junit.js');
    const reports: Record<ReportName, string> = {
      'report.html': htmlReport(finished),
      'report.json': JSON.stringify(finished, null, 2),
      'junit.xml': junitReport(finished),
    };
    await Promise.all(REPORT_NAMES.map((name) => this.objects.put(runObject(row, name), Buffer.from(reports[name]))));
    await this.database.run.updateMany({ where, data: { finishedAt: new Date(), revision: { increment: 1 } } });
    this.store.announce(id);
  }
}
