import { createParamDecorator, type ExecutionContext, SetMetadata } from '@nestjs/common';
import type { Request } from 'express';
import type { Right } from '../generated/enums.js';

/** Whoever calls: an admin, an agent with a session's token, or a host. They differ only in rights and scope. */
export interface Principal {
  subject: string;
  /** What to call it in a page or a log. */
  name: string;
  /** The one project of this request. Empty for a person who is in none, and whose only right is then `account`. */
  projectId: string;
  rights: Right[];
  /** The token or sign-in that it showed. */
  tokenHash: string;
  /** The only session that it may reach. */
  sessionId?: string | null;
  /** The host that it speaks for. */
  hostId?: string | null;
}

export type AuthenticatedRequest = Request & { principal?: Principal };

export const RULE = Symbol('rule');
export type Rule = ['anyone'] | [Right, ...Right[]];

/** The rule of a route: any one of these rights lets a caller in. The server does not start if a route has none. */
export function Allow(...rule: Rule): MethodDecorator {
  return SetMetadata(RULE, rule);
}

export const CHANGES_RIGHTS = Symbol('changes rights');

/** For a controller whose short requests may end or change the caller's own rights, and must still be answered. */
export function ChangesRights(): ClassDecorator {
  return SetMetadata(CHANGES_RIGHTS, true);
}

export const Caller = createParamDecorator(
  (_data: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<AuthenticatedRequest>().principal,
);
