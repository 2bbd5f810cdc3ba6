import { apiErrorSchema, type RecordedScript, type SavedScript, savedScriptSchema, ToolError } from '#contract';
import type { Credential } from '../link/credential.js';
import { postForLease } from './lease-request.js';

/** The project's library, as far as a lease reaches it. */
export class Library {
  constructor(private readonly credential: Credential) {}

  async save(leaseId: string, script: RecordedScript, signal: AbortSignal): Promise<SavedScript> {
    const answer = await postForLease(this.credential, leaseId, 'scripts', script, { signal });
    const saved = savedScriptSchema.safeParse(answer).data;
    if (saved) return saved;
    const refusal = apiErrorSchema.safeParse(answer).data?.error;
    const isFinal = refusal?.code === 'bad_params' || refusal?.code === 'too_many';
    throw new ToolError(isFinal ? 'bad_params' : 'reconnecting', refusal?.message ?? 'The farm could not be reached.');
  }
}
