import { Controller, Get, Param, Res } from '@nestjs/common';
import type { Response } from 'express';
import { type Upload, uploadSchema } from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described } from '../http/decorators.js';
import { UploadsService, uploadView } from './uploads.service.js';

@Controller('api/v1/host/leases/:leaseId/uploads')
export class HostUploadsController {
  constructor(private readonly uploads: UploadsService) {}

  @Get(':name')
  @Allow('host')
  @Described({ summary: 'Describe an upload, for an active lease on one of your devices.', answer: uploadSchema })
  async describeUpload(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Param('name') name: string,
  ): Promise<Upload> {
    return uploadView(await this.uploads.forLease(host, leaseId, name));
  }

  @Get(':name/content')
  @Allow('host')
  @Described({ summary: 'Fetch an upload, for an active lease on one of your devices.' })
  async fetchUpload(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Param('name') name: string,
    @Res() response: Response,
  ): Promise<void> {
    await this.uploads.send(await this.uploads.forLease(host, leaseId, name), response);
  }
}
