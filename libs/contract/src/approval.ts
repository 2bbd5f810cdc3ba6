import { z } from 'zod';
import { fields } from './fields.js';
import { LIMITS } from './limits.js';

export const approvalSchema = z.object({
  id: z.string(),
  /** `allowed` becomes `used` with the touch. */
  state: z.enum(['pending', 'allowed', 'used', 'declined', 'expired']),
  /** What would be done, such as `tap button "Delete" on the alert "Delete this frame?"`. It quotes the phone. */
  action: z.string(),
  /** Why the policy asks. */
  reason: z.string(),
  sessionId: z.string(),
  runId: z.string().optional(),
  device: z.object({ id: z.string(), name: z.string() }),
  /** The names of the session's owner, and of whoever answered. */
  askedBy: z.string(),
  answeredBy: z.string().optional(),
  createdAt: z.iso.datetime(),
  /** Until when it can be answered or, once allowed, used. */
  expiresAt: z.iso.datetime(),
});
export type Approval = z.infer<typeof approvalSchema>;

/** `GET /api/v1/approvals`. With `wait`, it answers once `revision` is not `after`, or without that, once there is one. */
export const approvalListSchema = z.object({ items: z.array(approvalSchema), revision: z.string() });
export type ApprovalList = z.infer<typeof approvalListSchema>;

/** `POST /api/v1/approvals/:id/answer`. */
export const approvalAnswerSchema = fields({ allow: z.boolean() });

/** `POST /api/v1/host/leases/:leaseId/approvals`. The two keys are digests, which mean nothing to the farm. */
export const approvalRequestSchema = z.object({
  /** This action, on this element, with nothing else done to the phone meanwhile. An approval is for one key. */
  key: z.string().regex(/^[\w-]{1,100}$/),
  /** What would be touched, in whatever way. A refusal holds for all of a topic. */
  topic: z.string().regex(/^[\w-]{1,100}$/),
  action: z.string().max(LIMITS.approvalCharacters),
  reason: z.string().max(LIMITS.approvalCharacters),
  openSeconds: z.number().min(0).max(LIMITS.approvalWaitSeconds),
});
export type ApprovalRequest = z.infer<typeof approvalRequestSchema>;

/** What a host is told. It is told `allowed` only once. */
export const rulingSchema = z.object({ id: z.string(), state: z.enum(['pending', 'allowed', 'declined', 'expired']) });
export type Ruling = z.infer<typeof rulingSchema>;

/** In the result of a call that waits for a person. */
export const awaitedApprovalSchema = z.object({
  id: z.string(),
  action: z.string(),
  /** False when the call has done a part of its work, which sending it again would do twice. */
  isRepeatable: z.boolean(),
});
export type AwaitedApproval = z.infer<typeof awaitedApprovalSchema>;

/** Whether an MCP client can put a form to its user. A bare `elicitation` is from before there were other modes. */
export function takesForms(capabilities?: { elicitation?: { form?: unknown; url?: unknown } }): boolean {
  const { elicitation } = capabilities ?? {};
  return Boolean(elicitation && (elicitation.form !== undefined || elicitation.url === undefined));
}
