import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import {
  type Me,
  meSchema,
  type OneTimeLink,
  oneTimeLinkSchema,
  type PasswordChange,
  passwordChangeSchema,
} from '#contract';
import { Allow, Caller, ChangesRights, type Principal } from '../../auth/principal.js';
import { Authority, Described } from '../../http/decorators.js';
import { Database } from '../../infrastructure/database/database.js';
import { Settings } from '../../infrastructure/settings.js';
import { Projects } from '../people/projects.js';
import { userView, WITH_MEMBERSHIPS } from '../people/user-rows.js';
import { makeLink } from './links.js';
import { SignIns } from './sign-ins.js';

@Controller('api/v1')
@ChangesRights()
export class AccountController {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly signIns: SignIns,
    private readonly projects: Projects,
  ) {}

  @Get('me')
  @Allow('account', 'view')
  @Described({ summary: 'Who you are, with your projects and your rights in each.', answer: meSchema })
  async getMe(@Caller() caller: Principal): Promise<Me> {
    const { subject, name, projectId, rights } = caller;
    const user = await this.database.user.findUnique({ where: { id: subject }, include: WITH_MEMBERSHIPS });
    const projects = await this.projects.reachedBy(caller);
    return {
      subject,
      name,
      user: user ? userView(user) : undefined,
      project: projectId || undefined,
      rights,
      projects,
    };
  }

  @Post('me/password')
  @HttpCode(204)
  @Allow('account')
  @Described({ summary: 'Change your password, and end your other sign-ins.' })
  changePassword(
    @Caller() caller: Principal,
    @Body({ schema: passwordChangeSchema }) change: PasswordChange,
    @Res({ passthrough: true }) response: Response,
  ): Promise<void> {
    return this.signIns.changePassword(response, caller, change);
  }

  @Post('me/links')
  @Allow('account')
  @Described({ summary: 'Make a one-time link that signs you in elsewhere.', answer: oneTimeLinkSchema })
  makeSignInLink(@Caller() { subject, tokenHash }: Principal, @Authority() authority: string): Promise<OneTimeLink> {
    const facts = { purpose: 'signIn', userId: subject, parentHash: tokenHash } as const;
    return makeLink(this.database, this.settings.originFor(authority), facts);
  }

  @Post('sign-out')
  @HttpCode(204)
  @Allow('account')
  @Described({ summary: 'End this sign-in.' })
  signOut(@Caller() caller: Principal, @Res({ passthrough: true }) response: Response): Promise<void> {
    return this.signIns.end(response, caller);
  }
}
