import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { DevicesService } from './devices.service.js';
import { FleetController } from './fleet.controller.js';
import { HostJournal } from './host-journal.js';
import { HostLinks } from './host-links.js';
import { HostGateway } from './host.gateway.js';
import { HostsService } from './hosts.service.js';

@Module({
  imports: [AuthModule],
  controllers: [FleetController],
  providers: [DevicesService, HostsService, HostLinks, HostJournal, HostGateway],
  exports: [DevicesService, HostsService, HostLinks, HostJournal],
})
export class FleetModule {}
