import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { isDiskFull, requireRoom } from '../infrastructure/disk-full.js';
import { Jobs } from '../infrastructure/jobs.js';
import { ObjectStore } from '../infrastructure/objects/object-store.js';
import { Settings } from '../infrastructure/settings.js';
import { within } from '../infrastructure/timing.js';

const CHECK_TIMEOUT_MS = 4000;
const NAMES = { database: 'the database', queue: 'the queue', objects: 'the object store', disk: 'the data folder' };

export type Dependency = keyof typeof NAMES;
type Conditions = Record<Dependency, 'ok' | 'silent' | 'full'>;

@Injectable()
export class Readiness {
  /** Anyone may ask, so those who ask at once share one round of checks. */
  private reading?: Promise<Conditions>;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly objects: ObjectStore,
  ) {}

  conditions(): Promise<Conditions> {
    this.reading ??= this.read().finally(() => (this.reading = undefined));
    return this.reading;
  }

  async check(): Promise<void> {
    const conditions = Object.entries(await this.conditions());
    const named = (wanted: string): string =>
      conditions.flatMap(([key, condition]) => (condition === wanted ? NAMES[key as Dependency] : [])).join(' or ');
    const [silent, full] = [named('silent'), named('full')];
    const problems = [silent && `No answer from ${silent}.`, full && `No room in ${full}.`].filter(Boolean);
    if (problems.length > 0) throw new ApiError(503, 'unavailable', problems.join(' '));
  }

  private async read(): Promise<Conditions> {
    const [database, queue, objects, disk] = await Promise.all([
      conditionOf(this.database.$queryRaw`SELECT 1`),
      conditionOf(this.jobs.countWaiting()),
      conditionOf(this.objects.check()),
      conditionOf(requireRoom(this.settings.dataDir)),
    ]);
    // Messages between copies have their own connections to the queue's Redis.
    const isCutOff = !this.cluster.isOnlyCopy && !this.cluster.reachesOthers;
    return { database, queue: isCutOff ? 'silent' : queue, objects, disk };
  }
}

function conditionOf(check: Promise<unknown>): Promise<Conditions[Dependency]> {
  return within(CHECK_TIMEOUT_MS, check).then(
    () => 'ok',
    (error) => (isDiskFull(error) ? 'full' : 'silent'),
  );
}
