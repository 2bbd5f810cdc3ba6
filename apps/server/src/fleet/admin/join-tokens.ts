import { networkInterfaces } from 'node:os';
import { Injectable } from '@nestjs/common';
import type { JoinToken, JoinTokenRequest } from '#contract';
import { demand } from '../../auth/callers.js';
import type { Principal } from '../../auth/principal.js';
import { Tokens } from '../../auth/tokens.js';
import { Settings } from '../../infrastructure/settings.js';
import { fromNow } from '../../infrastructure/timing.js';

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function addressOnNetwork(): string | undefined {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((each) => each?.family === 'IPv4' && !each.internal)?.address;
}

/** What a new host needs: a token that expires, and an address at which it can reach the farm. */
@Injectable()
export class JoinTokens {
  constructor(
    private readonly settings: Settings,
    private readonly tokens: Tokens,
  ) {}

  async issue(
    caller: Principal,
    authority: string,
    { mayEnrol, minutes }: Required<JoinTokenRequest>,
  ): Promise<JoinToken> {
    // A token that made another would outlive its own revocation.
    demand(caller, 'account');
    const { subject, projectId } = caller;
    const expiresAt = fromNow(minutes * 60_000);
    const token = await this.tokens.issue({
      subject,
      projectId,
      name: 'hosts add',
      rights: mayEnrol ? ['join', 'enrol'] : ['join'],
      expiresAt,
    });
    const url = this.addressFor(authority);
    return { url: url.origin, isLoopback: isLoopback(url), token, expiresAt: expiresAt.toISOString() };
  }

  /** An admin on the server's own computer comes through loopback, even when the farm listens on its network too. */
  private addressFor(authority: string): URL {
    const { publicUrl, listen } = this.settings;
    const url = new URL(this.settings.originFor(authority));
    if (!publicUrl && isLoopback(url) && ['0.0.0.0', '::'].includes(listen)) {
      url.hostname = addressOnNetwork() ?? url.hostname;
    }
    return url;
  }
}
