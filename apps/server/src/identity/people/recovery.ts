import type { UserWithLink } from '#contract';
import { LOCAL_ADMIN } from '../../auth/subjects.js';
import { badRequest } from '../../http/api-error.js';
import type { Database } from '../../infrastructure/database/database.js';
import { makeLink } from '../sign-in/links.js';
import { newUser, userView, WITH_MEMBERSHIPS } from './user-rows.js';

/** Makes a user an enabled farm admin, creating them if need be, and gives the link that sets their password. */
export async function restoreAdmin(database: Database, origin: string, username: string): Promise<UserWithLink> {
  if (username === LOCAL_ADMIN) throw badRequest(`Name a person. \`tapyard view\` signs ${LOCAL_ADMIN} in.`);
  const restored = { isAdmin: true, isDisabled: false };
  const user = await database.user.upsert({
    where: { username },
    create: { ...newUser(username), ...restored },
    update: restored,
    include: WITH_MEMBERSHIPS,
  });
  return { user: userView(user), link: await makeLink(database, origin, { purpose: 'password', userId: user.id }) };
}
