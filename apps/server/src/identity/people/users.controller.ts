import { Body, Controller, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import type { Request } from 'express';
import type { Invitation, Listing, OneTimeLink, User, UserChange, UserWithLink } from '#contract';
import {
  invitationSchema,
  oneTimeLinkSchema,
  recoverySchema,
  userChangeSchema,
  usernameSchema,
  userSchema,
  userWithLinkSchema,
} from '#contract';
import { Audited, AuditedBody } from '../../audit/audited.js';
import { Allow, Caller, ChangesRights, type Principal } from '../../auth/principal.js';
import { Authority, Described, listingOf } from '../../http/decorators.js';
import { Settings } from '../../infrastructure/settings.js';
import { Users } from './users.js';

function describeUser(_request: Request, answer?: UserWithLink): object {
  return { username: answer?.user.username, isAdmin: answer?.user.isAdmin, memberships: answer?.user.memberships };
}

@Controller('api/v1')
@ChangesRights()
export class UsersController {
  constructor(
    private readonly settings: Settings,
    private readonly users: Users,
  ) {}

  @Get('users')
  @Allow('operate')
  @Described({ summary: 'List the users.', answer: listingOf(userSchema) })
  async listUsers(): Promise<Listing<User>> {
    return { items: await this.users.list() };
  }

  @Post('users')
  @Allow('operate')
  @Audited(describeUser)
  @Described({ summary: 'Add a user, and make the link that invites them.', answer: userWithLinkSchema })
  inviteUser(
    @Caller() caller: Principal,
    @Body({ schema: invitationSchema }) invitation: Invitation,
    @Authority() authority: string,
  ): Promise<UserWithLink> {
    return this.users.invite(caller, this.settings.originFor(authority), invitation);
  }

  @Patch('users/:username')
  @Allow('operate')
  @AuditedBody(userChangeSchema)
  @Described({
    summary: 'Rename, disable or enable a user, or change whether they are a farm admin.',
    answer: userSchema,
  })
  changeUser(
    @Caller() caller: Principal,
    @Param('username', { schema: usernameSchema }) username: string,
    @Body({ schema: userChangeSchema }) change: UserChange,
  ): Promise<User> {
    return this.users.change(caller, username, change);
  }

  @Post('users/:username/reset')
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: 'Make a link with which a user sets a new password.', answer: userWithLinkSchema })
  resetPassword(
    @Caller() caller: Principal,
    @Param('username', { schema: usernameSchema }) username: string,
    @Authority() authority: string,
  ): Promise<UserWithLink> {
    return this.users.reset(caller, this.settings.originFor(authority), username);
  }

  @Post('admin/first')
  @Allow('operate')
  @Described({ summary: 'Make a link for the first admin. Only the local admin may.', answer: oneTimeLinkSchema })
  inviteFirstAdmin(@Caller() caller: Principal, @Authority() authority: string): Promise<OneTimeLink> {
    return this.users.inviteFirstAdmin(caller, this.settings.originFor(authority));
  }

  @Post('admin/recover')
  @HttpCode(200)
  @Allow('operate')
  @Audited(describeUser)
  @Described({ summary: 'Restore a farm admin. Only the local admin may.', answer: userWithLinkSchema })
  recoverAdmin(
    @Caller() caller: Principal,
    @Body({ schema: recoverySchema }) { username }: { username: string },
    @Authority() authority: string,
  ): Promise<UserWithLink> {
    return this.users.recover(caller, this.settings.originFor(authority), username);
  }
}
