import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import type { LinkPreview, Redemption, SignedIn } from '#contract';
import { auditRow } from '../../audit/audit.js';
import { hashOf, Tokens } from '../../auth/tokens.js';
import { LOCAL_ADMIN } from '../../auth/subjects.js';
import type { Link, Token, User } from '../../generated/client.js';
import { ApiError, badRequest } from '../../http/api-error.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { hasAdmin, lockAdmins, newUser } from '../people/user-rows.js';
import { GuessLimits } from './guess-limits.js';
import { hashPassword } from './passwords.js';
import { SignIns, signInsOf } from './sign-ins.js';

type LiveLink = Link & { user: User | null; parent: Token | null };

const SPENT = new ApiError(401, 'link_expired', 'This link has been used, or has expired. Ask for a new one.');

/** What happens when somebody follows a one-time link. Codes cannot be guessed, so no limit stands in their way. */
@Injectable()
export class Redemptions {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    private readonly signIns: SignIns,
    private readonly limits: GuessLimits,
  ) {}

  async preview(code: string): Promise<LinkPreview> {
    const { purpose, user, expiresAt } = await this.find({ code });
    return { purpose, username: user?.username, expiresAt: expiresAt.toISOString() };
  }

  /** A request that is refused leaves the link good. */
  async redeem(response: Response, redemption: Redemption): Promise<SignedIn> {
    const { password, verifier, client } = redemption;
    const link = await this.find(redemption);
    const setsPassword = link.purpose !== 'signIn';
    if (setsPassword && password === undefined) throw badRequest('This link sets a password: give one.');
    if (!setsPassword && password !== undefined) throw badRequest('This link only signs in, and sets no password.');
    const passwordHash = password && (await hashPassword(password));

    const { id: userId, username } = await this.database.$transaction(async (tx) => {
      if (!link.user) await lockAdmins(tx);
      const { count } = await tx.link.deleteMany({ where: { hash: link.hash } });
      if (count === 0) throw SPENT;
      const user = link.user ?? (await makeFirstAdmin(tx, redemption));
      if (!passwordHash) return user;
      const action = link.user ? 'setPassword' : 'makeFirstAdmin';
      await tx.auditEntry.createMany({
        data: auditRow({ actor: user.id, action, details: { username: user.username } }),
      });
      return tx.user.update({ where: { id: user.id }, data: { passwordHash, links: { deleteMany: {} } } });
    });
    if (setsPassword) await this.tokens.revoke(signInsOf(userId));
    if (userId !== LOCAL_ADMIN) await this.limits.remember(response, username);
    const method = verifier ? 'oidc' : 'link';
    return this.signIns.begin(response, { userId, method, client, endsBy: link.parent?.expiresAt });
  }

  private async find({ code, verifier }: Pick<Redemption, 'code' | 'verifier'>): Promise<LiveLink> {
    const link = await this.database.link.findUnique({
      where: { hash: hashOf(code), verifierHash: verifier ? hashOf(verifier) : null, expiresAt: { gt: new Date() } },
      include: { user: true, parent: true },
    });
    if (!link || link.user?.isDisabled || (!link.user && (await hasAdmin(this.database)))) throw SPENT;
    return link;
  }
}

async function makeFirstAdmin(tx: Transaction, { username, name }: Redemption): Promise<User> {
  if (await hasAdmin(tx)) throw SPENT;
  if (!username) throw badRequest("This link makes the farm's first admin: give a username.");
  if (await tx.user.count({ where: { username } })) {
    const remedy = 'Choose another name, or make that user an admin with `tapyard admin recover`.';
    throw new ApiError(409, 'name_taken', `There is a user "${username}" already. ${remedy}`);
  }
  await tx.link.deleteMany({ where: { purpose: 'firstAdmin' } });
  return tx.user.create({ data: { ...newUser(username, name), isAdmin: true } });
}
