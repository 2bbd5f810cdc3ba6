import { apiErrorSchema, type ErrorCode, foundReferenceSchema, referenceSchema, ToolError } from '#contract';
import type { Workspace } from '#engine';
import type { Credential } from '../link/credential.js';
import { postForLease } from './lease-request.js';

/** A picture that the farm has lost, or has no room for, says nothing about the app, so neither fails a script. */
const REFUSALS = new Map<string, ErrorCode>([
  ['bad_params', 'bad_params'],
  ['not_found', 'internal'],
  ['too_many', 'unsupported'],
]);

function failureIn(answer: unknown): ToolError {
  const refusal = apiErrorSchema.safeParse(answer).data?.error;
  const code = refusal && REFUSALS.get(refusal.code);
  if (code) return new ToolError(code, refusal.message);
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
