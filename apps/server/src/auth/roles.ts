import type { Right, Role } from '../generated/enums.js';

export const DEFAULT_PROJECT = 'default';

/** A user, with their role in each project that they can reach. The first is the one they get without choosing. */
export interface Standing {
  name: string;
  isAdmin: boolean;
  roles: Map<string, Role>;
}

const ROLE_RIGHTS: Record<Role, Right[]> = {
  viewer: ['view'],
  member: ['view', 'use', 'approve', 'elicit'],
  admin: ['view', 'use', 'approve', 'elicit', 'admin', 'unattended'],
};
const FARM_ADMIN_RIGHTS: Right[] = ['operate', 'monitor', 'join', 'enrol'];

/** The most that a user, or any token of theirs, may do in a project. */
export function ceilingOf({ isAdmin, roles }: Standing, projectId: string): Right[] {
  const role = roles.get(projectId);
  if (!role) return ['account'];
  return ['account', ...ROLE_RIGHTS[role], ...(isAdmin ? FARM_ADMIN_RIGHTS : [])];
}
