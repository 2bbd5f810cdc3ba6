import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put } from '@nestjs/common';
import type { Listing, Member, Project, Role } from '#contract';
import { memberSchema, membershipSchema, newProjectSchema, projectSchema, usernameSchema } from '#contract';
import { Audited } from '../../audit/audited.js';
import { Allow, Caller, ChangesRights, type Principal } from '../../auth/principal.js';
import { Described, listingOf } from '../../http/decorators.js';
import { Projects } from './projects.js';

@Controller('api/v1')
@ChangesRights()
export class ProjectsController {
  constructor(private readonly projects: Projects) {}

  @Get('projects')
  @Allow('account', 'view')
  @Described({ summary: 'List your projects.', answer: listingOf(projectSchema) })
  async listProjects(@Caller() caller: Principal): Promise<Listing<Project>> {
    return { items: await this.projects.list(caller) };
  }

  @Post('projects')
  @Allow('operate')
  @Described({ summary: 'Add a project.', answer: projectSchema })
  createProject(@Body({ schema: newProjectSchema }) { id }: { id: string }): Promise<Project> {
    return this.projects.create(id);
  }

  @Get('members')
  @Allow('view')
  @Described({ summary: "List the project's members.", answer: listingOf(memberSchema) })
  async listMembers(@Caller() caller: Principal): Promise<Listing<Member>> {
    return { items: await this.projects.members(caller) };
  }

  @Put('members/:username')
  @Allow('admin')
  @Audited((_request, member?: Member) => ({ role: member?.role }))
  @Described({ summary: 'Add a user to the project, or change their role in it.', answer: memberSchema })
  setMember(
    @Caller() caller: Principal,
    @Param('username', { schema: usernameSchema }) username: string,
    @Body({ schema: membershipSchema }) { role }: { role: Role },
  ): Promise<Member> {
    return this.projects.setRole(caller, username, role);
  }

  @Delete('members/:username')
  @HttpCode(204)
  @Allow('admin')
  @Described({ summary: 'Remove a member, with their sessions and the tokens that they made for the project.' })
  removeMember(
    @Caller() caller: Principal,
    @Param('username', { schema: usernameSchema }) username: string,
  ): Promise<void> {
    return this.projects.removeMember(caller, username);
  }
}
