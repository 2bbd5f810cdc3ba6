import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { HostScriptsController } from './host-scripts.controller.js';
import { Replays } from './replays.js';
import { SavedScripts } from './saved-scripts.js';
import { ScriptsController } from './scripts.controller.js';

@Module({
  imports: [AuthModule],
  controllers: [ScriptsController, HostScriptsController],
  providers: [SavedScripts, Replays],
  exports: [Replays],
})
export class LibraryModule {}
