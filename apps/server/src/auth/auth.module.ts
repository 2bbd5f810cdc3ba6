import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { HttpModule } from '../http/http.module.js';
import { Callers } from './callers.js';
import { LocalCredentials } from './local-credentials.js';
import { Principals } from './principals.js';
import { RuleGuard } from './rule.guard.js';
import { Subjects } from './subjects.js';
import { TokenUses } from './token-uses.js';
import { Tokens } from './tokens.js';

@Module({
  imports: [HttpModule],
  providers: [
    Callers,
    Tokens,
    Principals,
    TokenUses,
    Subjects,
    LocalCredentials,
    { provide: APP_GUARD, useClass: RuleGuard },
  ],
  exports: [Callers, Tokens, Principals, TokenUses, Subjects],
})
export class AuthModule {}
