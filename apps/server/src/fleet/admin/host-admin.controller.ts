import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import type { AdminOutcome, HistoryEntry, Host, HostOutcome, JoinToken, JoinTokenRequest, Listing } from '#contract';
import {
  forceQuerySchema,
  historyEntrySchema,
  historyQuerySchema,
  hostOutcomeSchema,
  hostSchema,
  joinTokenRequestSchema,
  joinTokenSchema,
  maintenanceRequestSchema,
  outcomeSchema,
} from '#contract';
import { Audited, AuditedBody } from '../../audit/audited.js';
import { Allow, Caller, type Principal } from '../../auth/principal.js';
import { Authority, Described, listingOf } from '../../http/decorators.js';
import { HostAdmin } from './host-admin.js';
import { JoinTokens } from './join-tokens.js';

/** `:id` is a host's id or its name. */
@Controller('api/v1/hosts')
export class HostAdminController {
  constructor(
    private readonly admin: HostAdmin,
    private readonly joinTokens: JoinTokens,
  ) {}

  @Get()
  @Allow('operate')
  @Described({ summary: 'List the hosts.', answer: listingOf(hostSchema) })
  async listHosts(): Promise<Listing<Host>> {
    return { items: await this.admin.list() };
  }

  @Post('join-tokens')
  @Allow('operate')
  @AuditedBody(joinTokenRequestSchema)
  @Described({
    summary: 'Make a join token that expires, with the address for a new host to use.',
    answer: joinTokenSchema,
  })
  addHost(
    @Caller() caller: Principal,
    @Authority() authority: string,
    @Body({ schema: joinTokenRequestSchema }) request: Required<JoinTokenRequest>,
  ): Promise<JoinToken> {
    return this.joinTokens.issue(caller, authority, request);
  }

  @Get(':id')
  @Allow('operate')
  @Described({ summary: 'Read a host, by its id or name.', answer: hostSchema })
  getHost(@Param('id') id: string): Promise<Host> {
    return this.admin.get(id);
  }

  @Post(':id/drain')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: "Give a host's devices no new sessions.", answer: hostOutcomeSchema })
  drainHost(@Caller() caller: Principal, @Param('id') id: string): Promise<HostOutcome> {
    return this.admin.hold(caller, id, null);
  }

  @Post(':id/maintenance')
  @HttpCode(200)
  @Allow('operate')
  @AuditedBody(maintenanceRequestSchema)
  @Described({ summary: "Set all of a host's devices aside for maintenance.", answer: hostOutcomeSchema })
  maintainHost(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: maintenanceRequestSchema }) { note }: { note: string },
  ): Promise<HostOutcome> {
    return this.admin.hold(caller, id, note);
  }

  @Post(':id/resume')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: "End a host's drain or maintenance.", answer: hostOutcomeSchema })
  resumeHost(@Caller() caller: Principal, @Param('id') id: string): Promise<HostOutcome> {
    return this.admin.resume(caller, id);
  }

  @Get(':id/history')
  @Allow('operate')
  @Described({
    summary: 'List what happened to a host and its devices, newest first.',
    answer: listingOf(historyEntrySchema),
  })
  async hostHistory(
    @Param('id') id: string,
    @Query({ schema: historyQuerySchema }) { limit }: { limit: number },
  ): Promise<Listing<HistoryEntry>> {
    return { items: await this.admin.historyOf(id, limit) };
  }

  @Delete(':id')
  @Allow('operate')
  @Audited((_request, outcome?: AdminOutcome) => ({ ...outcome }))
  @Described({ summary: 'Remove a host and its devices, and revoke its credential.', answer: outcomeSchema })
  removeHost(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: forceQuerySchema }) { force }: { force?: boolean },
  ): Promise<AdminOutcome> {
    return this.admin.remove(caller, id, force);
  }
}
