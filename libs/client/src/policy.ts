import type { Approval, ApprovalList, HoldAnswer, Policy, WrittenPolicy } from '#contract';
import type { Rest } from './rest.js';

export interface ApprovalQuery {
  session?: string;
  run?: string;
  /** Also those that were answered or have expired. */
  all?: boolean;
  /** With `wait`, the answer comes once the list's revision is not this one or, without this, once it has an item. */
  after?: string;
  wait?: number;
}

/** A project's policy, and what people do to oversee its agents. */
export class PolicyClient {
  constructor(private readonly rest: Rest) {}

  get(): Promise<Policy> {
    return this.rest.json('GET', ['policy']);
  }

  /** A key that is left out takes its default. */
  set(policy: WrittenPolicy): Promise<Policy> {
    return this.rest.json('PUT', ['policy'], { body: policy });
  }

  approvals(query: ApprovalQuery = {}, signal?: AbortSignal): Promise<ApprovalList> {
    return this.rest.json('GET', ['approvals'], { query: { ...query }, signal });
  }

  answer(approvalId: string, allow: boolean): Promise<Approval> {
    return this.rest.json('POST', ['approvals', approvalId, 'answer'], { body: { allow } });
  }

  pause(sessionId: string): Promise<HoldAnswer> {
    return this.rest.json('POST', ['sessions', sessionId, 'pause']);
  }

  /** Lifts a pause or a halt. */
  resume(sessionId: string): Promise<HoldAnswer> {
    return this.rest.json('POST', ['sessions', sessionId, 'resume']);
  }
}
