import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { HttpModule } from '../http/http.module.js';
import { LocalCredentials } from './local-credentials.js';
import { RuleGuard } from './rule.guard.js';
import { Tokens } from './tokens.js';

@Module({
  imports: [HttpModule],
  providers: [Tokens, LocalCredentials, { provide: APP_GUARD, useClass: RuleGuard }],
  exports: [Tokens],
})
export class AuthModule {}
