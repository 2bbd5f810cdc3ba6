import { Body, Controller, Get, Param, Patch, Query } from '@nestjs/common';
import type { Listing, Queue, Quota, QuotaChange, Usage, UsageQuery } from '#contract';
import {
  queueQuerySchema,
  queueSchema,
  quotaChangeSchema,
  quotaSchema,
  usageQuerySchema,
  usageSchema,
} from '#contract';
import { AuditedBody } from '../../audit/audited.js';
import { Allow, Caller, type Principal } from '../../auth/principal.js';
import { Authority, Described, listingOf } from '../../http/decorators.js';
import { SessionLists } from '../session-lists.js';
import { SessionPresenter } from '../session-presenter.js';
import { Quotas } from './quotas.js';
import { UsageReader } from './usage-reader.js';

@Controller('api/v1')
export class SharingController {
  constructor(
    private readonly lists: SessionLists,
    private readonly presenter: SessionPresenter,
    private readonly quotas: Quotas,
    private readonly usage: UsageReader,
  ) {}

  @Get('queue')
  @Allow('view')
  @Described({ summary: "List the project's waiting sessions, in the order of their turns.", answer: queueSchema })
  async getQueue(
    @Caller() caller: Principal,
    @Query({ schema: queueQuerySchema }) { limit }: { limit: number },
    @Authority() authority: string,
  ): Promise<Queue> {
    const { items, total } = await this.lists.queue(caller, limit);
    return { items: await this.presenter.all(items, authority), total };
  }

  @Get('quotas')
  @Allow('view', 'operate')
  @Described({ summary: "List the project's quota or, for a farm admin, every one.", answer: listingOf(quotaSchema) })
  async listQuotas(@Caller() caller: Principal): Promise<Listing<Quota>> {
    return { items: await this.quotas.list(caller) };
  }

  @Patch('quotas/:projectId')
  @Allow('operate')
  @AuditedBody(quotaChangeSchema)
  @Described({ summary: "Change a project's limit, reserved phones or highest priority.", answer: quotaSchema })
  changeQuota(
    @Param('projectId') projectId: string,
    @Body({ schema: quotaChangeSchema }) change: QuotaChange,
  ): Promise<Quota> {
    return this.quotas.change(projectId, change);
  }

  @Get('usage')
  @Allow('view')
  @Described({ summary: 'Read the use of phones over time.', answer: listingOf(usageSchema) })
  async getUsage(
    @Caller() caller: Principal,
    @Query({ schema: usageQuerySchema }) query: UsageQuery,
  ): Promise<Listing<Usage>> {
    return { items: await this.usage.read(caller, query) };
  }
}
