import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { ApprovalsController } from './approvals.controller.js';
import { Approvals } from './approvals.js';
import { Questions } from './questions.js';

@Module({
  imports: [AuthModule],
  controllers: [ApprovalsController],
  providers: [Approvals, Questions],
  exports: [Approvals],
})
export class ApprovalsModule {}
