import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Approval, ApprovalList, ApprovalRequest, Ruling } from '#contract';
import {
  approvalAnswerSchema,
  approvalListSchema,
  approvalRequestSchema,
  approvalSchema,
  nameSchema,
  rulingSchema,
} from '#contract';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Departure, Described } from '../http/decorators.js';
import { waitSchema } from '../http/schema.pipe.js';
import { Approvals } from './approvals.js';
import { Questions } from './questions.js';

const optionalName = { schema: nameSchema.optional() };

@Controller('api/v1')
export class ApprovalsController {
  constructor(
    private readonly approvals: Approvals,
    private readonly questions: Questions,
  ) {}

  @Get('approvals')
  @Allow('view')
  @Described({
    summary: 'List what waits for a person, newest first, or wait for a change.',
    answer: approvalListSchema,
  })
  listApprovals(
    @Caller() caller: Principal,
    @Query('session', optionalName) session: string | undefined,
    @Query('run', optionalName) run: string | undefined,
    @Query('all', { schema: z.stringbool().default(false) }) all: boolean,
    @Query('after', optionalName) after: string | undefined,
    @Query('wait', { schema: waitSchema }) wait: number,
    @Departure() signal: AbortSignal,
  ): Promise<ApprovalList> {
    return this.approvals.list(caller, { session, run, all, after, wait }, signal);
  }

  @Post('approvals/:id/answer')
  @HttpCode(200)
  @Allow('approve')
  @Audited(false)
  @Described({ summary: 'Allow one action once, or decline it.', answer: approvalSchema })
  answerApproval(
    @Caller() person: Principal,
    @Param('id') id: string,
    @Body({ schema: approvalAnswerSchema }) { allow }: { allow: boolean },
  ): Promise<Approval> {
    return this.approvals.answer(person, id, allow);
  }

  @Post('host/leases/:leaseId/approvals')
  @HttpCode(200)
  @Allow('host')
  @Described({ summary: 'Ask for approval, for an active lease on one of your devices.', answer: rulingSchema })
  askForApproval(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Body({ schema: approvalRequestSchema }) request: ApprovalRequest,
  ): Promise<Ruling> {
    return this.questions.ask(host, leaseId, request);
  }

  @Post('host/leases/:leaseId/approvals/:id/take')
  @HttpCode(200)
  @Allow('host')
  @Described({ summary: 'Wait for the answer to a question, and use it up.', answer: rulingSchema })
  takeApproval(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Param('id') id: string,
    @Query('wait', { schema: waitSchema }) seconds: number,
    @Departure() signal: AbortSignal,
  ): Promise<Ruling> {
    return this.questions.take(host, leaseId, id, { seconds, signal });
  }
}
