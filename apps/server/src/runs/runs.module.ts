import { Module } from '@nestjs/common';
import { BuildsModule } from '../builds/builds.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { AttemptEvents } from './dispatching/attempt-events.js';
import { Dispatcher } from './dispatching/dispatcher.js';
import { LaneKeeper } from './dispatching/lane-keeper.js';
import { Orders } from './dispatching/orders.js';
import { BuildPlanner } from './planning/build-planner.js';
import { Planner } from './planning/planner.js';
import { Submissions } from './planning/submissions.js';
import { Reporter } from './reports/reporter.js';
import { RunHistory } from './run-history.js';
import { RunNewsFeed } from './run-news.js';
import { RunStore } from './run-store.js';
import { RunsController } from './runs.controller.js';
import { RunsService } from './runs.service.js';

@Module({
  imports: [BuildsModule, FleetModule, SessionsModule],
  controllers: [RunsController],
  providers: [
    RunsService,
    RunStore,
    RunHistory,
    RunNewsFeed,
    Planner,
    BuildPlanner,
    Submissions,
    Dispatcher,
    LaneKeeper,
    Orders,
    AttemptEvents,
    Reporter,
  ],
  exports: [RunsService],
})
export class RunsModule {}
