import { apiErrorSchema, foundReferenceSchema, referenceSchema, ToolError } from '#contract';
import type { Workspace } from '#engine';
import type { Credential } from '../link/credential.js';
import { postForLease } from './lease-request.js';

/** These are about the reference itself, and would be the same on any other phone. */
const REFUSALS = ['bad_params', 'not_found', 'too_many'];

function failureIn(answer: unknown): ToolError {
  const refusal = apiErrorSchema.safeParse(answer).data?.error;
  if (refusal && REFUSALS.includes(refusal.code)) return new ToolError('bad_params', refusal.message);
  return new ToolError('reconnecting', "The farm's references could not be reached. Try again.");
}

/** The project's references, as far as a lease reaches them. */
export function referencesFor(credential: Credential, leaseId: string): Workspace['references'] {
  return {
    async find(query, signal) {
      const answer = await postForLease(credential, leaseId, 'references/find', query, { signal });
      const found = foundReferenceSchema.safeParse(answer).data;
      if (!found) throw failureIn(answer);
      return found;
    },
    async save(saving, signal) {
      const answer = await postForLease(credential, leaseId, 'references', saving, { signal });
      if (!referenceSchema.safeParse(answer).success) throw failureIn(answer);
    },
  };
}
