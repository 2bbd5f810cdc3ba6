import { Global, Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { FleetModule } from '../fleet/fleet.module.js';
import { Audit } from './audit.js';
import { PhoneAudit } from './phone-audit.js';
import { RouteAudit } from './route-audit.js';

@Global()
@Module({
  imports: [FleetModule],
  providers: [Audit, PhoneAudit, { provide: APP_INTERCEPTOR, useClass: RouteAudit }],
  exports: [Audit],
})
export class AuditModule {}
