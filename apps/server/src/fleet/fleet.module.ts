import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { DeviceReports } from './device-reports.js';
import { DevicesService } from './devices.service.js';
import { FleetClocks } from './fleet-clocks.js';
import { FleetController } from './fleet.controller.js';
import { History } from './history.js';
import { HostJournal } from './host-journal.js';
import { HostLinks } from './host-links.js';
import { HostGateway } from './host.gateway.js';
import { HostsService } from './hosts.service.js';

const shared = [DevicesService, HostsService, HostLinks, HostJournal, History];

@Module({
  imports: [AuthModule],
  controllers: [FleetController],
  providers: [...shared, DeviceReports, FleetClocks, HostGateway],
  exports: shared,
})
export class FleetModule {}
