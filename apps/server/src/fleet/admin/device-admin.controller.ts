import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import type { Device, DeviceOutcome, Enrolment, HistoryEntry, Listing, TagChange } from '#contract';
import {
  deviceOutcomeSchema,
  deviceSchema,
  enrolmentSchema,
  forceRequestSchema,
  historyEntrySchema,
  historyQuerySchema,
  maintenanceRequestSchema,
  releaseRequestSchema,
  tagChangeSchema,
} from '#contract';
import { AuditedBody } from '../../audit/audited.js';
import { Allow, Caller, type Principal } from '../../auth/principal.js';
import { Described, listingOf } from '../../http/decorators.js';
import { DevicesService } from '../devices.service.js';
import { DeviceAdmin } from './device-admin.js';
import { Tender } from './tender.js';

@Controller('api/v1/devices')
export class DeviceAdminController {
  constructor(
    private readonly devices: DevicesService,
    private readonly admin: DeviceAdmin,
    private readonly tender: Tender,
  ) {}

  @Post(':id/enrol')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(enrolmentSchema)
  @Described({ summary: 'Enrol a device as dedicated or personal.', answer: deviceSchema })
  async enrol(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: enrolmentSchema }) enrolment: Enrolment,
  ): Promise<Device> {
    await this.admin.enrol(caller, id, enrolment);
    return this.devices.get(caller, id);
  }

  @Post(':id/tags')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(tagChangeSchema)
  @Described({ summary: 'Add and remove tags.', answer: deviceOutcomeSchema })
  tagDevice(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: tagChangeSchema }) change: TagChange,
  ): Promise<DeviceOutcome> {
    return this.admin.tag(caller, id, change);
  }

  @Post(':id/drain')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: 'Give a device no new sessions.', answer: deviceOutcomeSchema })
  drainDevice(@Caller() caller: Principal, @Param('id') id: string): Promise<DeviceOutcome> {
    return this.admin.hold(caller, id, null);
  }

  @Post(':id/maintenance')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(maintenanceRequestSchema)
  @Described({
    summary: 'Give a device no new sessions, and have its host leave it alone.',
    answer: deviceOutcomeSchema,
  })
  maintainDevice(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: maintenanceRequestSchema }) { note }: { note: string },
  ): Promise<DeviceOutcome> {
    return this.admin.hold(caller, id, note);
  }

  @Post(':id/resume')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: "End a device's drain, maintenance or quarantine.", answer: deviceOutcomeSchema })
  resumeDevice(@Caller() caller: Principal, @Param('id') id: string): Promise<DeviceOutcome> {
    return this.tender.resume(caller, id);
  }

  @Post(':id/release')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(releaseRequestSchema)
  @Described({ summary: 'End the session that holds a device.', answer: deviceOutcomeSchema })
  releaseDevice(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: releaseRequestSchema }) { note }: { note?: string },
  ): Promise<DeviceOutcome> {
    return this.admin.release(caller, id, note);
  }

  @Post(':id/restart-runner')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(forceRequestSchema)
  @Described({ summary: "Restart a device's runner.", answer: deviceOutcomeSchema })
  restartRunner(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: forceRequestSchema }) { force }: { force?: boolean },
  ): Promise<DeviceOutcome> {
    return this.tender.tend(caller, id, 'restart-runner', force);
  }

  @Post(':id/reboot')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(forceRequestSchema)
  @Described({ summary: 'Reboot a dedicated device.', answer: deviceOutcomeSchema })
  rebootDevice(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: forceRequestSchema }) { force }: { force?: boolean },
  ): Promise<DeviceOutcome> {
    return this.tender.tend(caller, id, 'reboot', force);
  }

  @Post(':id/identify')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(forceRequestSchema)
  @Described({ summary: 'Have a dedicated device open and leave Settings three times.', answer: deviceOutcomeSchema })
  identifyDevice(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: forceRequestSchema }) { force }: { force?: boolean },
  ): Promise<DeviceOutcome> {
    return this.tender.tend(caller, id, 'identify', force);
  }

  @Get(':id/history')
  @Allow('operate')
  @Described({ summary: 'List what happened to a device, newest first.', answer: listingOf(historyEntrySchema) })
  async deviceHistory(
    @Param('id') id: string,
    @Query({ schema: historyQuerySchema }) { limit }: { limit: number },
  ): Promise<Listing<HistoryEntry>> {
    return { items: await this.admin.historyOf(id, limit) };
  }

  @Delete(':id')
  @HttpCode(204)
  @Allow('operate')
  @Described({ summary: 'Remove a device that is offline and not leased.' })
  removeDevice(@Caller() caller: Principal, @Param('id') id: string): Promise<void> {
    return this.admin.remove(caller, id);
  }
}
