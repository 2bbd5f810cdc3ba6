import { Body, Controller, HttpCode, Param, Put } from '@nestjs/common';
import { artifactNameSchema } from '#contract';
import { Allow, Caller, type Principal } from '../../auth/principal.js';
import { TakesFile } from '../../http/body.interceptor.js';
import { Described } from '../../http/decorators.js';
import { Pictures } from './pictures.js';

@Controller('api/v1/host/leases/:leaseId/artifacts')
export class PicturesController {
  constructor(private readonly pictures: Pictures) {}

  @Put(':name')
  @HttpCode(204)
  @Allow('host')
  @TakesFile('buffer')
  @Described({ summary: 'Store a picture for a live lease on one of your devices.' })
  uploadArtifact(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Param('name', { schema: artifactNameSchema }) name: string,
    @Body() content: Buffer,
  ): Promise<void> {
    return this.pictures.upload(host, leaseId, name, content);
  }
}
