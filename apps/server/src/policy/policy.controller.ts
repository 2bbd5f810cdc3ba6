import { Body, Controller, Get, Put } from '@nestjs/common';
import { type Policy, policySchema } from '#contract';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described } from '../http/decorators.js';
import { Overseer } from './overseer.js';
import { Policies } from './policies.js';

@Controller('api/v1/policy')
export class PolicyController {
  constructor(
    private readonly policies: Policies,
    private readonly overseer: Overseer,
  ) {}

  @Get()
  @Allow('view')
  @Described({ summary: "Read the project's policy.", answer: policySchema })
  async getPolicy(@Caller() { projectId }: Principal): Promise<Policy> {
    return (await this.policies.fresh(projectId)).policy;
  }

  @Put()
  @Allow('admin')
  @Audited((_request, policy?: Policy) => ({ policy }))
  @Described({
    summary: 'Replace the policy, also for live sessions. A key left out takes its default.',
    answer: policySchema,
  })
  async setPolicy(@Caller() { projectId }: Principal, @Body({ schema: policySchema }) policy: Policy): Promise<Policy> {
    await this.policies.replace(projectId, policy);
    await this.overseer.tellHosts({ projectId });
    return policy;
  }
}
