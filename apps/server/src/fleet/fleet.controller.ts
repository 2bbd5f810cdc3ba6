import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import type { Device, JoinAnswer, JoinRequest, Listing } from '#contract';
import { deviceSchema, joinAnswerSchema, joinRequestSchema } from '#contract';
import { AuditedBody } from '../audit/audited.js';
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
  @Allow('view', 'operate')
  @Described({ summary: 'List the devices.', answer: listingOf(deviceSchema) })
  async listDevices(@Caller() caller: Principal): Promise<Listing<Device>> {
    return { items: await this.devices.listFor(caller) };
  }

  @Get('devices/:id')
  @Allow('view', 'operate')
  @Described({ summary: 'Read a device.', answer: deviceSchema })
  getDevice(@Caller() caller: Principal, @Param('id') id: string): Promise<Device> {
    return this.devices.get(caller, id);
  }

  @Post('hosts/join')
  @HttpCode(200)
  @Allow('join')
  @AuditedBody(joinRequestSchema)
  @Described({ summary: "Exchange a join token for a host's own credential.", answer: joinAnswerSchema })
  join(@Caller() caller: Principal, @Body({ schema: joinRequestSchema }) request: JoinRequest): Promise<JoinAnswer> {
    return this.hosts.join(caller, request);
  }
}
