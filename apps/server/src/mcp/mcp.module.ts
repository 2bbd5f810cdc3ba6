import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { FarmEndpoint } from './farm-endpoint.js';
import { McpTransport } from './mcp-transport.js';
import { McpController } from './mcp.controller.js';
import { SessionEndpoint } from './session-endpoint.js';

@Module({
  imports: [FleetModule, SessionsModule],
  controllers: [McpController],
  providers: [McpTransport, FarmEndpoint, SessionEndpoint],
})
export class McpModule {}
