import { Body, Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import type { Device, Enrolment, JoinAnswer, Listing } from '#contract';
import { deviceSchema, enrolmentSchema, joinAnswerSchema, joinRequestSchema } from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described, listingOf } from '../http/decorators.js';
import { DevicesService } from './devices.service.js';
import { HostsService } from './hosts.service.js';

@Controller('api/v1')
export class FleetController {
  constructor(
    private readonly devices: DevicesService,
    private readonly hosts: HostsService,
  ) {}

  @Get('devices')
  @Allow('use')
  @Described({ summary: 'List the devices.', answer: listingOf(deviceSchema) })
  async listDevices(): Promise<Listing<Device>> {
    return { items: await this.devices.list() };
  }

  @Post('devices/:id/enrol')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: 'Enrol a device as dedicated or personal.', answer: deviceSchema })
  enrol(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: enrolmentSchema }) enrolment: Enrolment,
  ): Promise<Device> {
    return this.devices.enrol(caller, id, enrolment);
  }

  @Delete('devices/:id')
  @HttpCode(204)
  @Allow('operate')
  @Described({ summary: 'Remove a device that is offline and not leased.' })
  removeDevice(@Param('id') id: string): Promise<void> {
    return this.devices.remove(id);
  }

  @Post('hosts/join')
  @HttpCode(200)
  @Allow('join')
  @Described({ summary: "Exchange a join token for a host's own credential.", answer: joinAnswerSchema })
  join(@Caller() caller: Principal, @Body({ schema: joinRequestSchema }) body: { name: string }): Promise<JoinAnswer> {
    return this.hosts.join(caller, body.name);
  }
}
