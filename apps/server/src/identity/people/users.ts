import { Injectable } from '@nestjs/common';
import type { Invitation, OneTimeLink, User, UserChange, UserWithLink } from '#contract';
import { demand } from '../../auth/callers.js';
import type { Principal } from '../../auth/principal.js';
import { LOCAL_ADMIN } from '../../auth/subjects.js';
import { ApiError } from '../../http/api-error.js';
import { Database } from '../../infrastructure/database/database.js';
import { makeLink } from '../sign-in/links.js';
import { Consequences } from './consequences.js';
import { restoreAdmin } from './recovery.js';
import { hasAdmin, lockAdmins, newUser, userNamed, userView, WITH_MEMBERSHIPS } from './user-rows.js';

function refuseLocalAdmin({ id }: { id: string }): void {
  if (id !== LOCAL_ADMIN) return;
  const why = "is whoever can read the server's credentials.json, and stays an admin with no password";
  throw new ApiError(409, 'fixed_user', `${LOCAL_ADMIN} ${why}.`);
}

function demandLocalAdmin(caller: Principal): void {
  demand(caller, 'account');
  if (caller.subject !== LOCAL_ADMIN) throw new ApiError(403, 'forbidden', "This is done on the server's computer.");
}

/** A link leads to a sign-in, which may approve. So only a person makes one, and never a token with fewer rights. */
@Injectable()
export class Users {
  constructor(
    private readonly database: Database,
    private readonly consequences: Consequences,
  ) {}

  async list(): Promise<User[]> {
    const users = await this.database.user.findMany({ include: WITH_MEMBERSHIPS, orderBy: { username: 'asc' } });
    return users.map(userView);
  }

  async invite(
    caller: Principal,
    origin: string,
    { username, name, isAdmin, role }: Invitation,
  ): Promise<UserWithLink> {
    demand(caller, 'account');
    const data = { ...newUser(username, name), isAdmin };
    await this.database.$transaction(async (tx) => {
      const { count } = await tx.user.createMany({ data, skipDuplicates: true });
      const remedy = 'For a new link, reset their password.';
      if (count === 0) throw new ApiError(409, 'name_taken', `There is a user "${username}" already. ${remedy}`);
      if (role) await tx.member.create({ data: { projectId: caller.projectId, userId: data.id, role } });
    });
    return this.reset(caller, origin, username);
  }

  /** The old password works until the link is used. */
  async reset(caller: Principal, origin: string, username: string): Promise<UserWithLink> {
    demand(caller, 'account');
    const user = await userNamed(this.database, username);
    refuseLocalAdmin(user);
    if (user.isDisabled) throw new ApiError(409, 'disabled', `${username} is disabled. Enable them first.`);
    const link = await makeLink(this.database, origin, {
      purpose: 'password',
      userId: user.id,
      madeBy: caller.subject,
    });
    return { user: userView(user), link };
  }

  async change(caller: Principal, username: string, change: UserChange): Promise<User> {
    const user = await this.database.$transaction(async (tx) => {
      await lockAdmins(tx);
      const before = await userNamed(tx, username);
      if (change.isDisabled || change.isAdmin === false) refuseLocalAdmin(before);
      const hadAdmin = await hasAdmin(tx);
      const after = await tx.user.update({ where: { username }, data: change, include: WITH_MEMBERSHIPS });
      // The local admin is on the server, and may have to shut out the only other one.
      if (hadAdmin && caller.subject !== LOCAL_ADMIN && !(await hasAdmin(tx))) {
        const remedy = 'Make another user an admin first, and have them sign in.';
        throw new ApiError(409, 'last_admin', `${username} is the last admin who can sign in. ${remedy}`);
      }
      return after;
    });
    await this.consequences.follow(user.id);
    return userView(user);
  }

  async inviteFirstAdmin(caller: Principal, origin: string): Promise<OneTimeLink> {
    demandLocalAdmin(caller);
    if (await hasAdmin(this.database)) throw new ApiError(409, 'has_admin', 'The farm has an admin already.');
    return makeLink(this.database, origin, { purpose: 'firstAdmin' });
  }

  async recover(caller: Principal, origin: string, username: string): Promise<UserWithLink> {
    demandLocalAdmin(caller);
    const restored = await restoreAdmin(this.database, origin, username);
    await this.consequences.follow(restored.user.id);
    return restored;
  }
}
