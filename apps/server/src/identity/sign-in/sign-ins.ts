import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { LIMITS, type PasswordChange, type PasswordSignIn, type SignedIn, type SignInClient } from '#contract';
import { Audit } from '../../audit/audit.js';
import type { Principal } from '../../auth/principal.js';
import { Principals } from '../../auth/principals.js';
import { hashOf, Tokens } from '../../auth/tokens.js';
import type { Prisma, Right } from '../../generated/client.js';
import { ApiError } from '../../http/api-error.js';
import { Cookies } from '../../http/cookies.js';
import { Database } from '../../infrastructure/database/database.js';
import { fromNow } from '../../infrastructure/timing.js';
import { userView, WITH_MEMBERSHIPS } from '../people/user-rows.js';
import { GuessLimits } from './guess-limits.js';
import { hashPassword, isPassword } from './passwords.js';

/** The user's role takes away what they may not do. */
const SIGN_IN_RIGHTS: Right[] = ['view', 'use', 'admin', 'operate', 'approve', 'account'];

export function signInsOf(userId: string): Prisma.TokenWhereInput {
  return { userId, kind: { in: ['browser', 'cli'] } };
}

export interface Arrival {
  userId: string;
  method: 'password' | 'link' | 'oidc';
  client: SignInClient;
  endsBy?: Date | null;
}

/** A sign-in is a token that is bound to no project. */
@Injectable()
export class SignIns {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    private readonly principals: Principals,
    private readonly cookies: Cookies,
    private readonly limits: GuessLimits,
    private readonly audit: Audit,
  ) {}

  async byPassword(response: Response, { username, password, client }: PasswordSignIn): Promise<SignedIn> {
    const user = await this.database.user.findUnique({ where: { username, isDisabled: false } });
    const isRight = await this.limits.check(response, username, () => isPassword(user?.passwordHash, password));
    if (user && isRight) return this.begin(response, { userId: user.id, method: 'password', client });
    // An unknown name is not logged: it may be a password in the wrong field.
    const details = { method: 'password', address: response.req.ip };
    await this.audit.record({ actor: user?.id ?? 'anonymous', action: 'signIn', outcome: 'unauthorized', details });
    throw new ApiError(401, 'wrong_password', 'The username or the password is wrong, or the user is disabled.');
  }

  async begin(response: Response, { userId, method, client, endsBy }: Arrival): Promise<SignedIn> {
    const user = await this.database.user.update({
      where: { id: userId },
      data: { signedInAt: new Date() },
      include: WITH_MEMBERSHIPS,
    });
    // `tapyard admin recover` may have changed the user, and has no way to announce it.
    this.principals.announce(userId);
    await this.prune(userId);

    const fullTerm = fromNow(LIMITS.signInSeconds * 1000);
    const expiresAt = endsBy && endsBy < fullTerm ? endsBy : fullTerm;
    const shared = { subject: userId, projectId: null };
    const name = `Sign-in by ${method}`;
    const token = await this.tokens.issue({ ...shared, kind: client, name, userId, rights: SIGN_IN_RIGHTS, expiresAt });
    await this.audit.record({ actor: userId, action: 'signIn', details: { method, client, address: response.req.ip } });

    const signedIn = { user: userView(user), expiresAt: expiresAt.toISOString() };
    if (client === 'browser') {
      this.cookies.set(response, 'sign-in', token, expiresAt);
      return signedIn;
    }
    const parentHash = hashOf(token);
    const agentToken = await this.tokens.issue({ ...shared, kind: 'agent', parentHash, rights: ['view', 'use'] });
    return { ...signedIn, token, agentToken };
  }

  async end(response: Response, { subject, tokenHash }: Principal): Promise<void> {
    await this.tokens.revoke({ ...signInsOf(subject), hash: tokenHash });
    this.cookies.clear(response, 'sign-in');
  }

  /** Their other sign-ins end, and so does any link that would make one. */
  async changePassword(response: Response, caller: Principal, { current, password }: PasswordChange): Promise<void> {
    const { id, username, passwordHash } = await this.database.user.findUniqueOrThrow({
      where: { id: caller.subject },
    });
    if (!passwordHash)
      throw new ApiError(409, 'no_password', 'You sign in without a password, so there is none to change.');
    if (!(await this.limits.check(response, username, () => isPassword(passwordHash, current)))) {
      throw new ApiError(403, 'wrong_password', 'The current password is wrong.');
    }
    const data = { passwordHash: await hashPassword(password), links: { deleteMany: {} } };
    await this.database.user.update({ where: { id }, data });
    await this.tokens.revoke({ ...signInsOf(id), hash: { not: caller.tokenHash } });
  }

  /** Makes room for one more. */
  private async prune(userId: string): Promise<void> {
    const oldest = await this.database.token.findMany({
      where: signInsOf(userId),
      orderBy: { createdAt: 'desc' },
      skip: LIMITS.signInsPerUser - 1,
    });
    const isSurplus = { hash: { in: oldest.map(({ hash }) => hash) } };
    await this.tokens.revoke({ ...signInsOf(userId), OR: [isSurplus, { expiresAt: { lte: new Date() } }] });
  }
}
