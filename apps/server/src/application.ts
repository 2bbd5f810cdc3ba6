import 'reflect-metadata';
import type { RequestListener } from 'node:http';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { LIMITS } from '#contract';
import { AppModule } from './app.module.js';
import { LocalCredentials } from './auth/local-credentials.js';
import { frontDoor } from './http/front-door.js';
import { Cluster } from './infrastructure/cluster.js';
import { type Foundation, InfrastructureModule } from './infrastructure/infrastructure.module.js';
import { Jobs } from './infrastructure/jobs.js';
import { Log } from './infrastructure/log.js';
import { Meters } from './infrastructure/meters.js';
import { observeRequests } from './infrastructure/request-log.js';
import { OpenApi } from './status/open-api.js';

/** Builds the Nest application, and puts it behind the open port. */
export async function serve(foundation: Foundation): Promise<void> {
  const { settings, port, teardown } = foundation;
  const log = new Log(settings.logLevel, { copyId: foundation.copyId, secrets: settings.secrets });
  const meters = new Meters();
  const infrastructure = await InfrastructureModule.open(foundation, log, meters);

  const routes = frontDoor(settings, observeRequests(log, meters));
  const app = await NestFactory.create(AppModule.on(infrastructure), new ExpressAdapter(routes), {
    logger: log.forNest(),
    bodyParser: false,
    abortOnError: false,
  });
  teardown.add(() => app.close());
  await app.init();
  app.get(OpenApi).describe(app);
  await app.get(Jobs).start();
  teardown.add(() => app.get(Jobs).stop());

  // Nothing is awaited after this, so whoever finds the file finds the server answering.
  await app.get(LocalCredentials).write(port);
  // Node would cut off a build that takes more than five minutes to arrive.
  port.server.requestTimeout = LIMITS.uploadSeconds * 1000;
  port.serve(routes as RequestListener);
  app.get(Cluster).attach(port.server);
  teardown.add(() => app.get(Cluster).hangUp(port.server));
}
