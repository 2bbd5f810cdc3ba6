import {
  apiErrorSchema,
  errorCodeSchema,
  type OpenedSecret,
  openedSecretSchema,
  type SecretRequest,
  ToolError,
} from '#contract';
import type { Credential } from '../link/credential.js';
import { postForLease } from './lease-request.js';

function notReached(): ToolError {
  return new ToolError('reconnecting', "The farm's vault could not be reached. Nothing was typed. Try again.");
}

/** The farm words its refusals for whoever made the call. */
function refusalIn(body: unknown): ToolError {
  const refusal = apiErrorSchema.safeParse(body).data?.error;
  const code = refusal?.code === 'vault_key' ? 'unsupported' : errorCodeSchema.safeParse(refusal?.code).data;
  return refusal && code ? new ToolError(code, refusal.message) : notReached();
}

/** The farm's vault, as far as a lease reaches it. It is asked each time, and no value is kept on the host's disk. */
export class Vault {
  constructor(private readonly credential: Credential) {}

  open(leaseId: string, wanted: SecretRequest, signal: AbortSignal): Promise<OpenedSecret> {
    return this.fetch(leaseId, 'secret', wanted, signal);
  }

  async tryPasscode(
    leaseId: string,
    attempt: (digits: string) => Promise<boolean>,
    signal: AbortSignal,
  ): Promise<boolean> {
    const { value } = await this.fetch(leaseId, 'passcode', {}, signal);
    if (!(await attempt(value))) return false;
    // If this is lost the passcode counts as failed, which is the safe side.
    await postForLease(this.credential, leaseId, 'vault/passcode/accepted', {}, { signal });
    return true;
  }

  private async fetch(leaseId: string, path: string, body: object, signal: AbortSignal): Promise<OpenedSecret> {
    const answer = await postForLease(this.credential, leaseId, `vault/${path}`, body, { signal });
    const opened = openedSecretSchema.safeParse(answer).data;
    if (!opened) throw refusalIn(answer);
    return opened;
  }
}
