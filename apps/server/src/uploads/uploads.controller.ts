import { Controller, Delete, Get, HttpCode, Param, Put, Req } from '@nestjs/common';
import type { Request } from 'express';
import { type Listing, type Upload, uploadNameSchema, uploadSchema } from '#contract';
import { Audit } from '../audit/audit.js';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { TakesFile } from '../http/body.interceptor.js';
import { Described, listingOf } from '../http/decorators.js';
import { SignedUrls } from './signed-urls.js';
import { UploadsService } from './uploads.service.js';

@Controller('api/v1')
export class UploadsController {
  constructor(
    private readonly uploads: UploadsService,
    private readonly signedUrls: SignedUrls,
    private readonly audit: Audit,
  ) {}

  @Put('uploads/:name')
  @Allow('use')
  @TakesFile('stream')
  @Audited((_request, upload?: Upload) => ({ sha256: upload?.sha256 }))
  @Described({ summary: 'Store a build or a picture, in place of any of that name.', answer: uploadSchema })
  upload(
    @Caller() caller: Principal,
    @Param('name', { schema: uploadNameSchema }) name: string,
    @Req() request: Request,
  ): Promise<Upload> {
    return this.uploads.store(caller, name, request);
  }

  @Get('uploads')
  @Allow('use')
  @Described({ summary: "List the project's uploads.", answer: listingOf(uploadSchema) })
  async listUploads(@Caller() caller: Principal): Promise<Listing<Upload>> {
    return { items: await this.uploads.list(caller) };
  }

  @Delete('uploads/:name')
  @HttpCode(204)
  @Allow('use')
  @Described({ summary: 'Remove an upload.' })
  removeUpload(@Caller() caller: Principal, @Param('name') name: string): Promise<void> {
    return this.uploads.remove(caller, name);
  }

  @Put('sessions/:id/uploads/:name/:signature')
  @Allow('anyone')
  @TakesFile('stream')
  @Described({ summary: 'Store a file at a signed URL that install_app or media answered with.', answer: uploadSchema })
  async uploadSigned(
    @Param('id') sessionId: string,
    @Param('name') name: string,
    @Param('signature') signature: string,
    @Req() request: Request,
  ): Promise<Upload> {
    const { owner, ...place } = await this.signedUrls.check(sessionId, name, signature);
    const upload = await this.uploads.store(place, name, request);
    await this.audit.record({
      actor: owner,
      action: 'uploadSigned',
      ...place,
      details: { name, sha256: upload.sha256 },
    });
    return upload;
  }
}
