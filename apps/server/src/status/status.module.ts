import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module.js';
import { HttpModule } from '../http/http.module.js';
import { HostNews } from './host-news.js';
import { Metrics } from './metrics.js';
import { OpenApi } from './open-api.js';
import { Readiness } from './readiness.js';
import { StatusController } from './status.controller.js';

@Module({
  imports: [HttpModule, FleetModule],
  controllers: [StatusController],
  providers: [Readiness, Metrics, HostNews, OpenApi],
})
export class StatusModule {}
