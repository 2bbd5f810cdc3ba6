import { Injectable } from '@nestjs/common';
import type { Me, Member, Project, Role } from '#contract';
import type { Principal } from '../../auth/principal.js';
import { Principals } from '../../auth/principals.js';
import type { User } from '../../generated/client.js';
import { ApiError, notFound } from '../../http/api-error.js';
import { Database } from '../../infrastructure/database/database.js';
import { Consequences } from './consequences.js';
import { stateOf, userNamed } from './user-rows.js';

function memberView(user: User, role: Role): Member {
  return { id: user.id, username: user.username, name: user.name, state: stateOf(user), role };
}

@Injectable()
export class Projects {
  constructor(
    private readonly database: Database,
    private readonly principals: Principals,
    private readonly consequences: Consequences,
  ) {}

  /** The projects that the caller's token opens, with its rights in each. */
  async reachedBy({ subject, projectId, tokenHash }: Principal): Promise<Me['projects']> {
    const roles = (await this.principals.standingOf(subject))?.roles;
    const reached: Me['projects'] = [];
    for (const id of roles?.keys() ?? [projectId]) {
      const there = await this.principals.of(tokenHash, id);
      if (there?.projectId === id) reached.push({ id, role: roles?.get(id), rights: there.rights });
    }
    return reached;
  }

  async list(caller: Principal): Promise<Project[]> {
    const roles = new Map((await this.reachedBy(caller)).map(({ id, role }) => [id, role]));
    const projects = await this.database.project.findMany({
      where: caller.rights.includes('operate') ? {} : { id: { in: [...roles.keys()] } },
      select: { id: true, _count: { select: { members: true } } },
      orderBy: { id: 'asc' },
    });
    return projects.map(({ id, _count }) => ({ id, role: roles.get(id), members: _count.members }));
  }

  async create(id: string): Promise<Project> {
    const { count } = await this.database.project.createMany({ data: { id }, skipDuplicates: true });
    if (count === 0) throw new ApiError(409, 'name_taken', `There is a project "${id}" already.`);
    for (const admin of await this.database.user.findMany({ where: { isAdmin: true } })) {
      this.principals.announce(admin.id);
    }
    return { id, role: 'admin', members: 0 };
  }

  async members({ projectId }: Principal): Promise<Member[]> {
    const members = await this.database.member.findMany({
      where: { projectId },
      include: { user: true },
      orderBy: { user: { username: 'asc' } },
    });
    return members.map(({ user, role }) => memberView(user, role));
  }

  async setRole({ projectId }: Principal, username: string, role: Role): Promise<Member> {
    const user = await userNamed(this.database, username);
    const key = { projectId, userId: user.id };
    await this.database.member.upsert({ where: { projectId_userId: key }, create: { ...key, role }, update: { role } });
    await this.consequences.follow(user.id);
    return memberView(user, role);
  }

  async removeMember({ projectId }: Principal, username: string): Promise<void> {
    const { id: userId } = await userNamed(this.database, username);
    const { count } = await this.database.member.deleteMany({ where: { projectId, userId } });
    await this.consequences.follow(userId);
    if (count === 0) throw notFound('member', username);
  }
}
