import { type DynamicModule, Module } from '@nestjs/common';
import type { Teardown } from '#lifecycle';
import { Cluster } from './cluster.js';
import { Database, openDatabase } from './database/database.js';
import type { EmbeddedPostgres } from './database/embedded-postgres.js';
import { Jobs } from './jobs.js';
import { Log } from './log.js';
import { FolderStore } from './objects/folder-store.js';
import { ObjectStore } from './objects/object-store.js';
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
  static async open({ settings, copyId, postgres, teardown }: Foundation, log: Log): Promise<DynamicModule> {
    const { s3Url, redisUrl } = settings;
    const objects = s3Url
      ? await (await import('./objects/s3-store.js')).S3Store.open(s3Url)
      : new FolderStore(settings.dataDir);
    const redis = redisUrl && (await (await import('./redis.js')).connectRedis(redisUrl, teardown));
    const { database, poolConfig, farmId } = await openDatabase(postgres, log, teardown);
    if (settings.databaseUrl) await refuseUnfitCompany(database, settings, copyId);
    const jobs = new Jobs(settings, poolConfig, farmId, log);
    teardown.add(() => jobs.close());

    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Log, useValue: log },
      { provide: Database, useValue: database },
      { provide: ObjectStore, useValue: objects },
      { provide: Cluster, useValue: new Cluster(farmId, copyId, settings, redis) },
      { provide: Jobs, useValue: jobs },
    ];
    return { module: InfrastructureModule, global: true, providers, exports: providers.map(({ provide }) => provide) };
  }
}
