import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { Database } from '../infrastructure/database/database.js';
import { freeBytes } from '../infrastructure/disk-full.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Meters } from '../infrastructure/meters.js';
import { Settings } from '../infrastructure/settings.js';
import { VERSION } from '../infrastructure/version.js';
import { Gauges, readFarmGauges } from './farm-gauges.js';
import { Readiness } from './readiness.js';

@Injectable()
export class Metrics {
  private watchesProcess = false;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly meters: Meters,
    private readonly readiness: Readiness,
  ) {}

  /** It answers also while a service is away, which is when it is needed most. */
  async read(): Promise<string> {
    // Not before the first scrape: it samples the event loop a hundred times a second, which a laptop can do without.
    if (!this.watchesProcess) collectDefaultMetrics({ register: this.meters.registry });
    this.watchesProcess = true;

    const conditions = await this.readiness.conditions();
    const own = new Gauges();
    own.by('version', 'build_info', "This copy's version.", [[VERSION, 1]]);
    const usable = Object.entries(conditions).map(([name, state]): [string, number] => [name, Number(state === 'ok')]);
    own.by('dependency', 'dependency_up', 'Whether this copy can use it.', usable);
    own.one('data_free_bytes', "Room in this copy's data folder.", await freeBytes(this.settings.dataDir));
    if (conditions.queue === 'ok') own.one('jobs_waiting', 'Jobs in the queue.', await this.jobs.countWaiting());

    const registries = [own.registry, this.meters.registry];
    if (conditions.database === 'ok') registries.unshift((await readFarmGauges(this.database)).registry);
    return Registry.merge(registries).metrics();
  }
}
