import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { Feeds } from './feeds.js';
import { FrameBus } from './frame-bus.js';
import { FramesGateway } from './frames.gateway.js';
import { LiveController } from './live.controller.js';
import { LiveGateway } from './live.gateway.js';
import { Thumbnails } from './thumbnails.js';

@Module({
  imports: [AuthModule, FleetModule, SessionsModule],
  controllers: [LiveController],
  providers: [FrameBus, FramesGateway, Feeds, LiveGateway, Thumbnails],
})
export class LiveModule {}
