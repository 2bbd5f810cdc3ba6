import { type CanActivate, type ExecutionContext, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Response } from 'express';
import { cutOff } from '../http/cut-off.js';
import { Routes } from '../http/routes.js';
import { Callers } from './callers.js';
import { type AuthenticatedRequest, CHANGES_RIGHTS, RULE, type Rule } from './principal.js';
import { Principals } from './principals.js';
import { REVOKED } from './tokens.js';

/** Holds each request to its route's rule, from its start until it is answered. */
@Injectable()
export class RuleGuard implements CanActivate, OnModuleInit {
  constructor(
    private readonly routes: Routes,
    private readonly callers: Callers,
    private readonly principals: Principals,
  ) {}

  onModuleInit(): void {
    const open = this.routes.all().find(({ handler }) => !Reflect.hasMetadata(RULE, handler));
    if (open) throw new Error(`${open.controller.constructor.name}.${open.method} has no rule. Give it @Allow().`);
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rule = Reflect.getMetadata(RULE, context.getHandler()) as Rule;
    if (rule[0] === 'anyone') return true;

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const response = context.switchToHttp().getResponse<Response>();
    request.principal = await this.callers.admitRequest(request, rule);
    if (!response.destroyed && !Reflect.hasMetadata(CHANGES_RIGHTS, context.getClass())) {
      const unwatch = this.principals.watch(request.principal, () => cutOff(response, REVOKED));
      response.once('close', unwatch);
    }
    return true;
  }
}
