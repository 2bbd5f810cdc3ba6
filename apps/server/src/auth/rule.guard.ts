import { type CanActivate, type ExecutionContext, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Right } from '../generated/enums.js';
import { ApiError } from '../http/api-error.js';
import { Routes } from '../http/routes.js';
import { type AuthenticatedRequest, RULE, type Rule } from './principal.js';
import { Tokens } from './tokens.js';

const TOKEN_NAMES: Record<Right, string> = {
  view: "a project's token",
  use: 'a project token that may lease phones',
  admin: "a project admin's token",
  operate: "a farm admin's token",
  approve: "a person's sign-in",
  elicit: 'a token whose MCP client may answer approvals',
  unattended: 'a token that may run scripts unattended',
  account: "a person's sign-in",
  join: 'a join token',
  enrol: 'a join token that may enrol',
  host: "a host's own credential",
  session: "the session's token",
};

@Injectable()
export class RuleGuard implements CanActivate, OnModuleInit {
  constructor(
    private readonly routes: Routes,
    private readonly tokens: Tokens,
  ) {}

  onModuleInit(): void {
    const open = this.routes.all().find(({ handler }) => !Reflect.hasMetadata(RULE, handler));
    if (open) throw new Error(`${open.controller.constructor.name}.${open.method} has no rule. Give it @Allow().`);
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rule = Reflect.getMetadata(RULE, context.getHandler()) as Rule;
    if (rule[0] === 'anyone') return true;

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token) throw new ApiError(401, 'unauthorized', 'Send a token in the header "Authorization: Bearer TOKEN".');
    const principal = await this.tokens.authenticate(token);
    if (!principal) throw new ApiError(401, 'unauthorized', 'This farm does not know that token.');

    const rights = rule as Right[];
    if (!rights.some((right) => principal.rights.includes(right))) {
      throw new ApiError(403, 'forbidden', `This needs ${rights.map((right) => TOKEN_NAMES[right]).join(' or ')}.`);
    }
    request.principal = principal;
    return true;
  }
}
