import { Body, Controller, Get, Put } from '@nestjs/common';
import { type Policy, policySchema } from '#contract';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { ApiError } from '../http/api-error.js';
import { Described } from '../http/decorators.js';
import { Overseer } from './overseer.js';
import { Policies } from './policies.js';

/** A flow's requests leave from a host, beside which every project's phones and their runners answer plain HTTP. */
function refuseNewPlainOrigin(policy: Policy, before: Policy): void {
  const plain = policy.http.find((origin) => origin.startsWith('http:') && !before.http.includes(origin));
  if (plain) throw new ApiError(403, 'forbidden', `Only a farm admin may add ${plain} to http, since it is not https.`);
}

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
  async setPolicy(@Caller() caller: Principal, @Body({ schema: policySchema }) policy: Policy): Promise<Policy> {
    const { projectId } = caller;
    if (!caller.rights.includes('operate')) refuseNewPlainOrigin(policy, await this.getPolicy(caller));
    await this.policies.replace(projectId, policy);
    await this.overseer.tellHosts({ projectId });
    return policy;
  }
}
