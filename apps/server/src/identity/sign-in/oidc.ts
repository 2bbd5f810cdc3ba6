import { Injectable } from '@nestjs/common';
import type { Configuration } from 'openid-client';
import { z } from 'zod';
import { nameSchema, usernameSchema } from '#contract';
import type { User } from '../../generated/client.js';
import { Database } from '../../infrastructure/database/database.js';
import { newId } from '../../infrastructure/ids.js';
import { Settings } from '../../infrastructure/settings.js';
import { newUser } from '../people/user-rows.js';
import type { OidcSettings } from './settings.js';

export const OIDC_PATH = '/api/v1/sign-in/oidc';

export const checksSchema = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type Checks = z.infer<typeof checksSchema>;

const claimsSchema = z.object({
  iss: z.string(),
  sub: z.string(),
  name: nameSchema.optional().catch(undefined),
  // Lower-casing would turn some other letters into ASCII, such as the Kelvin sign into k.
  email: z
    .string()
    .regex(/^[!-~]+@[!-~]+$/)
    .pipe(usernameSchema)
    .optional()
    .catch(undefined),
  email_verified: z.unknown().optional(),
});

/** The code flow with the farm's identity provider. It keeps nothing between the two halves, so any copy serves either. */
@Injectable()
export class Oidc {
  private configuration?: Promise<Configuration>;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
  ) {}

  async start(origin: string): Promise<{ url: URL; checks: Checks }> {
    const client = await import('openid-client');
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(await this.configure(), {
      redirect_uri: `${origin}${OIDC_PATH}/callback`,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  async finish(callback: URL, { state, nonce, verifier }: Checks): Promise<User> {
    const client = await import('openid-client');
    const configuration = await this.configure();
    const granted = await client.authorizationCodeGrant(configuration, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = claimsSchema.parse(granted.claims());
    if (claims.email || !configuration.serverMetadata().userinfo_endpoint) return this.userOf(claims);
    // OpenID Connect Core 5.4: with the code flow, a provider may keep the profile out of the ID token.
    const profile = await client.fetchUserInfo(configuration, granted.access_token, claims.sub);
    return this.userOf(claimsSchema.parse({ ...profile, iss: claims.iss }));
  }

  /** Only an address that the provider has verified may claim a username, since admins grant rights by username. */
  private async userOf(claims: z.infer<typeof claimsSchema>): Promise<User> {
    const oidcId = JSON.stringify([claims.iss, claims.sub]);
    const find = (): Promise<User | null> => this.database.user.findUnique({ where: { oidcId } });
    const create = (username: string): Promise<unknown> => {
      const data = { ...newUser(username, claims.name), oidcId };
      return this.database.user.createMany({ data, skipDuplicates: true });
    };
    const known = await find();
    if (known) return known;

    if (claims.email && claims.email_verified === true) {
      await this.database.user.updateMany({ where: { username: claims.email, oidcId: null }, data: { oidcId } });
      await create(claims.email);
    }
    await create(newId('oidc', 8));
    const user = await this.database.user.findUniqueOrThrow({ where: { oidcId } });
    // Their invitation would be a second way in, which the provider could not close.
    if (!user.passwordHash) await this.database.link.deleteMany({ where: { userId: user.id, purpose: 'password' } });
    return user;
  }

  /** At the first sign-in, so that a provider that is away does not keep the farm from starting. */
  private configure(): Promise<Configuration> {
    this.configuration ??= discover(this.settings.signIn.oidc as OidcSettings).catch((error: unknown) => {
      this.configuration = undefined;
      throw error;
    });
    return this.configuration;
  }
}

async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<Configuration> {
  const client = await import('openid-client');
  const execute = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
  return client.discovery(issuer, clientId, clientSecret, undefined, { execute, timeout: 10 });
}
