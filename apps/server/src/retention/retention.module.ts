import { Module } from '@nestjs/common';
import { BuildsModule } from '../builds/builds.module.js';
import { RetentionController } from './retention.controller.js';
import { Retention } from './retention.js';

@Module({ imports: [BuildsModule], controllers: [RetentionController], providers: [Retention] })
export class RetentionModule {}
