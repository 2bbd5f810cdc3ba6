import { Module } from '@nestjs/common';
import { ApprovalsModule } from '../approvals/approvals.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { FarmEndpoint } from './farm-endpoint.js';
import { McpTransport } from './mcp-transport.js';
import { McpController } from './mcp.controller.js';
import { SessionEndpoint } from './session-endpoint.js';

@Module({
  imports: [ApprovalsModule, FleetModule, SessionsModule],
  controllers: [McpController],
  providers: [McpTransport, FarmEndpoint, SessionEndpoint],
})
export class McpModule {}
