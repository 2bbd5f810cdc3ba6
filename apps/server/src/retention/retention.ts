import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Removed } from '#contract';
import { isBackupRunning } from '../backup/hold.js';
import { Builds } from '../builds/builds.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Log } from '../infrastructure/log.js';
import { leaseObject, type ObjectFolder, ObjectStore, runObject } from '../infrastructure/objects/object-store.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { deleteLooseRows, deleteRun, deleteSessions, expiredRuns, expiredSessions, LOOSE_ROWS } from './expiry.js';

const INTERVAL_MS = 3600_000;
/** Not at once, so that a start is quick, and a mistyped setting can be taken back. */
const FIRST_PASS_MS = 10 * 60_000;
const BATCH = { runs: 20, sessions: 50, builds: 20, rows: 1000 };
const WITH_LEASES = { select: { id: true, leases: { select: { id: true, projectId: true } } } } as const;

/**
 * Removes old runs and sessions in short transactions. Objects go before their rows, so a pass that is cut off leaves
 * nothing that the next would not find, and copies that pass at once only repeat each other.
 */
@Injectable()
export class Retention implements OnModuleInit {
  private dueAt = Date.now() + FIRST_PASS_MS;
  private pass?: Promise<Removed>;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly builds: Builds,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.jobs.handle('sweep', () => {
      if (Date.now() >= this.dueAt) this.log.background('removing what has expired', this.removeExpired());
      return Promise.resolve();
    });
  }

  removeExpired(): Promise<Removed> {
    this.dueAt = Date.now() + INTERVAL_MS;
    this.pass ??= this.runPass().finally(() => (this.pass = undefined));
    return this.pass;
  }

  private async runPass(): Promise<Removed> {
    const { keepMs } = this.settings;
    const removed = { runs: 0, sessions: 0, builds: 0, rows: 0, isComplete: true };
    const inBatches = async (ageMs: number, batch: (before: Date) => Promise<number>): Promise<number> => {
      let total = 0;
      for (let count = 1; count > 0 && ageMs !== Infinity; total += count) {
        removed.isComplete &&= !this.cluster.isStopping && !(await isBackupRunning(this.database));
        count = removed.isComplete ? await batch(fromNow(-ageMs)) : 0;
      }
      return total;
    };
    removed.runs = await inBatches(keepMs.runs, (before) => this.removeRuns(before));
    removed.sessions = await inBatches(keepMs.sessions, (before) => this.removeSessions(before));
    removed.builds = await inBatches(keepMs.builds, (before) => this.builds.removeUnused(before, BATCH.builds));
    for (const rows of LOOSE_ROWS) {
      removed.rows += await inBatches(keepMs[rows.keptAs], (before) =>
        deleteLooseRows(this.database, rows, before, BATCH.rows),
      );
    }
    // Or a nightly backup could meet every pass of that hour.
    if (!removed.isComplete) this.dueAt = Date.now() + FIRST_PASS_MS;
    this.log.info('What had expired was removed', removed);
    return removed;
  }

  private async removeRuns(before: Date): Promise<number> {
    const runs = await this.database.run.findMany({
      where: expiredRuns(before),
      select: { id: true, projectId: true, sessions: WITH_LEASES },
      take: BATCH.runs,
    });
    // All files first: on a full disk, that makes the room which deleting rows needs.
    for (const run of runs) {
      await this.removePictures(run.sessions);
      await this.objects.removeFolder(runObject(run, '') as ObjectFolder);
    }
    let count = 0;
    for (const { id, sessions } of runs) {
      count += await this.database.$transaction((tx) => deleteRun(tx, id, idsOf(sessions)));
    }
    return count;
  }

  private async removeSessions(before: Date): Promise<number> {
    const where = expiredSessions(before);
    const sessions = await this.database.session.findMany({ where, ...WITH_LEASES, take: BATCH.sessions });
    await this.removePictures(sessions);
    return this.database.$transaction((tx) => deleteSessions(tx, idsOf(sessions)));
  }

  private async removePictures(sessions: { leases: { id: string; projectId: string }[] }[]): Promise<void> {
    for (const lease of sessions.flatMap(({ leases }) => leases)) {
      await this.objects.removeFolder(leaseObject(lease, '') as ObjectFolder);
    }
  }
}

function idsOf(rows: { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}
