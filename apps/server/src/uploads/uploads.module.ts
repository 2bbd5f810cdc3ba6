import { Module } from '@nestjs/common';
import { HostUploadsController } from './host-uploads.controller.js';
import { Incoming } from './incoming.js';
import { SignedUrls } from './signed-urls.js';
import { UploadsController } from './uploads.controller.js';
import { UploadsService } from './uploads.service.js';

@Module({
  controllers: [UploadsController, HostUploadsController],
  providers: [UploadsService, Incoming, SignedUrls],
  exports: [SignedUrls, UploadsService, Incoming],
})
export class UploadsModule {}
