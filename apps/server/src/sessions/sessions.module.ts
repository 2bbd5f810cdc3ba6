import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { UploadsModule } from '../uploads/uploads.module.js';
import { CallLog } from './calls/call-log.js';
import { CommandRelay } from './calls/command-relay.js';
import { PicturesController } from './calls/pictures.controller.js';
import { Pictures } from './calls/pictures.js';
import { ToolCalls } from './calls/tool-calls.js';
import { Activity } from './scheduling/activity.js';
import { Releases } from './scheduling/releases.js';
import { Scheduler } from './scheduling/scheduler.js';
import { Sweeper } from './scheduling/sweeper.js';
import { SessionStore } from './session-store.js';
import { SessionsController } from './sessions.controller.js';
import { SessionsService } from './sessions.service.js';

const shared = [SessionsService, SessionStore, Scheduler, Releases, ToolCalls, CallLog];

@Module({
  imports: [AuthModule, FleetModule, UploadsModule],
  controllers: [SessionsController, PicturesController],
  providers: [...shared, Sweeper, Activity, CommandRelay, Pictures],
  exports: shared,
})
export class SessionsModule {}
