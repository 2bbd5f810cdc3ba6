import { Global, Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { AuthModule } from '../auth/auth.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { AuditReader } from './audit-reader.js';
import { AuditController } from './audit.controller.js';
import { Audit } from './audit.js';
import { PhoneAudit } from './phone-audit.js';
import { RouteAudit } from './route-audit.js';

@Global()
@Module({
  imports: [AuthModule, FleetModule],
  controllers: [AuditController],
  providers: [Audit, AuditReader, PhoneAudit, { provide: APP_INTERCEPTOR, useClass: RouteAudit }],
  exports: [Audit],
})
export class AuditModule {}
