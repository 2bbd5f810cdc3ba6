import type { User as UserView } from '#contract';
import { LOCAL_ADMIN } from '../../auth/subjects.js';
import type { Member, Prisma, User } from '../../generated/client.js';
import { notFound } from '../../http/api-error.js';
import type { Transaction } from '../../infrastructure/database/database.js';
import { newId } from '../../infrastructure/ids.js';

export type UserRow = User & { memberships: Member[] };

export const WITH_MEMBERSHIPS = { memberships: { orderBy: { projectId: 'asc' } } } as const;

export function stateOf({ id, isDisabled, signedInAt }: User): UserView['state'] {
  if (isDisabled) return 'disabled';
  return signedInAt || id === LOCAL_ADMIN ? 'active' : 'invited';
}

export function userView(user: UserRow): UserView {
  const { id, username, name, isAdmin, passwordHash, oidcId, memberships, signedInAt } = user;
  return {
    id,
    username,
    name,
    isAdmin,
    state: stateOf(user),
    methods: [...(passwordHash ? ['password' as const] : []), ...(oidcId ? ['oidc' as const] : [])],
    memberships: memberships.map(({ projectId, role }) => ({ project: projectId, role })),
    signedInAt: signedInAt?.toISOString(),
  };
}

export function newUser(username: string, name = username): Prisma.UserCreateManyInput {
  return { id: newId('u'), username, name };
}

export async function userNamed(tx: Transaction, username: string): Promise<UserRow> {
  const user = await tx.user.findUnique({ where: { username }, include: WITH_MEMBERSHIPS });
  if (!user) throw notFound('user', username);
  return user;
}

/** Whether any person can sign in as a farm admin. */
export async function hasAdmin(tx: Transaction): Promise<boolean> {
  const canSignIn = [{ passwordHash: { not: null } }, { oidcId: { not: null } }];
  return (await tx.user.count({ where: { isAdmin: true, isDisabled: false, OR: canSignIn } })) > 0;
}

/** Changes to who is an admin take turns, or two admins could each remove the other. */
export async function lockAdmins(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT FROM "User" WHERE id = ${LOCAL_ADMIN} FOR NO KEY UPDATE`;
}
