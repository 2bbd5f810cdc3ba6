import { Module } from '@nestjs/common';
import { UploadsModule } from '../uploads/uploads.module.js';
import { BuildsController } from './builds.controller.js';
import { Builds } from './builds.js';

@Module({ imports: [UploadsModule], controllers: [BuildsController], providers: [Builds], exports: [Builds] })
export class BuildsModule {}
