import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { AttemptEvents } from './attempt-events.js';
import { Dispatcher } from './dispatcher.js';
import { Reporter } from './reports/reporter.js';
import { RunStore } from './run-store.js';
import { RunsController } from './runs.controller.js';
import { RunsService } from './runs.service.js';

@Module({
  imports: [FleetModule, SessionsModule],
  controllers: [RunsController],
  providers: [RunsService, RunStore, Dispatcher, AttemptEvents, Reporter],
})
export class RunsModule {}
