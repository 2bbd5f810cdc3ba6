import { type DynamicModule, Module } from '@nestjs/common';
import type { Teardown } from '#lifecycle';
import { Cluster } from './cluster.js';
import { Database, openDatabase } from './database/database.js';
import type { EmbeddedPostgres } from './database/embedded-postgres.js';
import { Pipeline } from './database/pipeline.js';
import { Pool } from './database/pool.js';
import { Jobs } from './jobs.js';
import { Log } from './log.js';
import { Meters } from './meters.js';
import { ObjectStore } from './objects/object-store.js';
import { openObjects } from './objects/open-objects.js';
import { refuseUnfitCompany } from './other-copies.js';
import type { Port } from './port.js';
import { Settings } from './settings.js';

/** What is in place before Nest loads. */
export interface Foundation {
  settings: Settings;
  copyId: string;
  port: Port;
  postgres: URL | EmbeddedPostgres;
  teardown: Teardown;
}

/** The only place that knows whether a service is real or embedded. A real one's client loads only when it is used. */
@Module({})
export class InfrastructureModule {
  static async open(
    { settings, copyId, port, postgres, teardown }: Foundation,
    log: Log,
    meters: Meters,
  ): Promise<DynamicModule> {
    const { redisUrl } = settings;
    const objects = await openObjects(settings);
    const redis = redisUrl && (await (await import('./redis.js')).connectRedis(redisUrl, teardown));
    const { database, pool, farmId } = await openDatabase(postgres, log, teardown);
    if (settings.databaseUrl) await refuseUnfitCompany(database, settings, copyId);
    const jobs = new Jobs(settings, pool.config, farmId, log, meters);
    teardown.add(() => jobs.close());
    const cluster = new Cluster(farmId, copyId, settings, redis);
    port.stopping.addEventListener('abort', () => cluster.endWaits());

    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Log, useValue: log },
      { provide: Database, useValue: database },
      { provide: Pool, useValue: pool },
      { provide: Pipeline, useValue: new Pipeline(pool, teardown) },
      { provide: Meters, useValue: meters },
      { provide: ObjectStore, useValue: objects },
      { provide: Cluster, useValue: cluster },
      { provide: Jobs, useValue: jobs },
    ];
    return { module: InfrastructureModule, global: true, providers, exports: providers.map(({ provide }) => provide) };
  }
}
