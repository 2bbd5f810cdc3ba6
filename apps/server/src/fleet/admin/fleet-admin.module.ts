import { Module } from '@nestjs/common';
import { AuthModule } from '../../auth/auth.module.js';
import { SessionsModule } from '../../sessions/sessions.module.js';
import { FleetModule } from '../fleet.module.js';
import { DeviceAdminController } from './device-admin.controller.js';
import { DeviceAdmin } from './device-admin.js';
import { Evictions } from './evictions.js';
import { HostAdminController } from './host-admin.controller.js';
import { HostAdmin } from './host-admin.js';
import { JoinTokens } from './join-tokens.js';
import { Tender } from './tender.js';

/** Apart from the fleet's own module, because it ends sessions, and sessions are built on the fleet. */
@Module({
  imports: [AuthModule, FleetModule, SessionsModule],
  controllers: [DeviceAdminController, HostAdminController],
  providers: [DeviceAdmin, HostAdmin, Tender, Evictions, JoinTokens],
})
export class FleetAdminModule {}
