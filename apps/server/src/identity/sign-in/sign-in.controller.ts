import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { LinkPreview, PasswordSignIn, Redemption, SignedIn, SignInMethods } from '#contract';
import {
  linkCodeSchema,
  linkPreviewSchema,
  passwordSignInSchema,
  redemptionSchema,
  signedInSchema,
  signInMethodsSchema,
} from '#contract';
import { Allow } from '../../auth/principal.js';
import { Authority, Described } from '../../http/decorators.js';
import { Database } from '../../infrastructure/database/database.js';
import { Settings } from '../../infrastructure/settings.js';
import { hasAdmin } from '../people/user-rows.js';
import { OIDC_PATH } from './oidc.js';
import { Redemptions } from './redemptions.js';
import { SignIns } from './sign-ins.js';

@Controller('api/v1/sign-in')
export class SignInController {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly signIns: SignIns,
    private readonly redemptions: Redemptions,
  ) {}

  @Get()
  @Allow('anyone')
  @Described({ summary: 'The ways to sign in, besides a password and a link.', answer: signInMethodsSchema })
  async getSignInMethods(@Authority() authority: string): Promise<SignInMethods> {
    const { oidc } = this.settings.signIn;
    return {
      needsFirstAdmin: !(await hasAdmin(this.database)),
      oidc: oidc && { name: oidc.name, url: this.settings.originFor(authority) + OIDC_PATH },
    };
  }

  @Post()
  @HttpCode(200)
  @Allow('anyone')
  @Described({ summary: 'Sign in with a password.', answer: signedInSchema })
  signIn(
    @Body({ schema: passwordSignInSchema }) request: PasswordSignIn,
    @Res({ passthrough: true }) response: Response,
  ): Promise<SignedIn> {
    return this.signIns.byPassword(response, request);
  }

  @Post('link/preview')
  @HttpCode(200)
  @Allow('anyone')
  @Described({ summary: 'Read what a one-time link is for, without using it up.', answer: linkPreviewSchema })
  previewLink(@Body({ schema: linkCodeSchema }) { code }: { code: string }): Promise<LinkPreview> {
    return this.redemptions.preview(code);
  }

  @Post('link')
  @HttpCode(200)
  @Allow('anyone')
  @Described({ summary: 'Sign in with a one-time link.', answer: signedInSchema })
  redeemLink(
    @Body({ schema: redemptionSchema }) redemption: Redemption,
    @Res({ passthrough: true }) response: Response,
  ): Promise<SignedIn> {
    return this.redemptions.redeem(response, redemption);
  }
}
