import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Listing, LoggedCall, OpenedSession, Session, ToolResult } from '#contract';
import {
  extensionSchema,
  loggedCallSchema,
  openedSessionSchema,
  sessionRequestSchema,
  sessionSchema,
  toolResultSchema,
} from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Authority, Departure, Described, listingOf } from '../http/decorators.js';
import { waitSchema } from '../http/schema.pipe.js';
import { Settings } from '../infrastructure/settings.js';
import { CallLog } from './calls/call-log.js';
import { ToolCalls } from './calls/tool-calls.js';
import { type ParsedSessionRequest, SessionsService, type SessionView } from './sessions.service.js';

@Controller('api/v1/sessions')
export class SessionsController {
  constructor(
    private readonly settings: Settings,
    private readonly sessions: SessionsService,
    private readonly calls: ToolCalls,
    private readonly callLog: CallLog,
  ) {}

  @Post()
  @Allow('use')
  @Described({ summary: 'Ask for devices.', answer: openedSessionSchema })
  async openSession(
    @Caller() caller: Principal,
    @Body({ schema: sessionRequestSchema }) request: ParsedSessionRequest,
    @Departure() signal: AbortSignal,
    @Authority() authority: string,
  ): Promise<OpenedSession> {
    const session = await this.sessions.open(caller, request, { seconds: request.wait, signal });
    return { ...this.linked(session, authority), token: await this.sessions.issueToken(caller, session.id) };
  }

  @Get()
  @Allow('use')
  @Described({ summary: 'List your live sessions.', answer: listingOf(sessionSchema) })
  async listSessions(@Caller() caller: Principal, @Authority() authority: string): Promise<Listing<Session>> {
    return { items: (await this.sessions.list(caller)).map((session) => this.linked(session, authority)) };
  }

  @Get(':id')
  @Allow('use', 'session')
  @Described({ summary: 'Read a session, waiting while it is queued.', answer: sessionSchema })
  async getSession(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query('wait', { schema: waitSchema }) seconds: number,
    @Departure() signal: AbortSignal,
    @Authority() authority: string,
  ): Promise<Session> {
    return this.linked(await this.sessions.get(caller, id, { seconds, signal }), authority);
  }

  @Delete(':id')
  @Allow('use', 'session')
  @Described({ summary: 'End a session.', answer: sessionSchema })
  async endSession(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Authority() authority: string,
  ): Promise<Session> {
    return this.linked(await this.sessions.end(caller, id), authority);
  }

  @Post(':id/extend')
  @HttpCode(200)
  @Allow('use', 'session')
  @Described({ summary: 'Keep a session longer.', answer: sessionSchema })
  async extendSession(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: extensionSchema }) { minutes }: { minutes: number },
    @Authority() authority: string,
  ): Promise<Session> {
    return this.linked(await this.sessions.extend(caller, id, minutes), authority);
  }

  @Get(':id/log')
  @Allow('use', 'session')
  @Described({ summary: "List a session's calls.", answer: listingOf(loggedCallSchema) })
  async getLog(@Caller() caller: Principal, @Param('id') id: string): Promise<Listing<LoggedCall>> {
    return { items: await this.callLog.of(caller, id) };
  }

  @Post(':id/tools/:tool')
  @HttpCode(200)
  @Allow('use', 'session')
  @Described({ summary: "Call a tool. A tool's error is also answered with 200.", answer: toolResultSchema })
  callTool(
    @Caller() caller: Principal,
    @Param('id') sessionId: string,
    @Param('tool') tool: string,
    @Query('device', { schema: z.string().optional() }) device: string | undefined,
    @Body({ schema: z.looseObject({}) }) args: Record<string, unknown>,
    @Departure() signal: AbortSignal,
    @Authority() authority: string,
  ): Promise<ToolResult> {
    return this.calls.call({ caller, authority, sessionId, device, signal }, tool, args);
  }

  private linked(session: SessionView, authority: string): Session {
    return { ...session, mcpUrl: `${this.settings.originFor(authority)}/mcp/sessions/${session.id}` };
  }
}
