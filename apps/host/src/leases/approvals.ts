import { type ApprovalRequest, type Ruling, rulingSchema, ToolError } from '#contract';
import type { Credential } from '../link/credential.js';
import { postForLease } from './lease-request.js';

const ANSWER_MS = 10_000;

/** Puts a lease's questions to the farm, where people answer them. */
export class Approvals {
  constructor(private readonly credential: Credential) {}

  ask(leaseId: string, question: ApprovalRequest, signal: AbortSignal): Promise<Ruling> {
    return this.post(leaseId, '', question, 0, signal);
  }

  await(leaseId: string, id: string, seconds: number, signal: AbortSignal): Promise<Ruling> {
    return this.post(leaseId, `/${encodeURIComponent(id)}/take?wait=${seconds}`, {}, seconds, signal);
  }

  private async post(
    leaseId: string,
    path: string,
    body: object,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Ruling> {
    const options = { signal, headersTimeout: Math.ceil(seconds * 1000 + ANSWER_MS) };
    const answer = await postForLease(this.credential, leaseId, `approvals${path}`, body, options);
    signal.throwIfAborted();
    const ruling = rulingSchema.safeParse(answer).data;
    if (ruling) return ruling;
    throw new ToolError('reconnecting', 'This needs approval, and the farm could not be asked. It was not done.');
  }
}
