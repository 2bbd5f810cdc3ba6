import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import type { Socket } from 'socket.io';
import { z } from 'zod';
import type { Right } from '../generated/enums.js';
import { ApiError, badRequest } from '../http/api-error.js';
import { Cookies } from '../http/cookies.js';
import { isFromAnotherOrigin } from '../http/foreign-requests.js';
import type { Principal } from './principal.js';
import { Principals } from './principals.js';
import { Tokens } from './tokens.js';

const NEEDS: Record<Right, string> = {
  view: "a project's token",
  use: 'a project token that may lease phones',
  admin: "a project admin's token",
  operate: "a farm admin's token",
  approve: 'the sign-in of a member or an admin',
  elicit: 'a token whose MCP client may answer approvals',
  unattended: 'a token that may run scripts unattended',
  monitor: 'a monitor token',
  account: "a person's sign-in",
  join: 'a join token',
  enrol: 'a join token that may enrol',
  host: "a host's own credential",
  session: "the session's token",
};

const handshakeSchema = z.object({ token: z.string().optional(), project: z.string().optional() });

export function demand({ rights, projectId }: Principal, ...anyOf: Right[]): void {
  if (anyOf.some((right) => rights.includes(right))) return;
  const isOutside = rights.every((right) => right === 'account');
  const where = projectId ? `the project ${JSON.stringify(projectId.slice(0, 100))}` : 'any project';
  const message = isOutside
    ? `You are not a member of ${where}. Ask an admin to add you.`
    : `This needs ${anyOf.map((right) => NEEDS[right]).join(' or ')}.`;
  throw new ApiError(403, 'forbidden', message);
}

/** Finds who is behind a request or a socket, by its token or its cookie, and holds them to a rule. */
@Injectable()
export class Callers {
  constructor(
    private readonly tokens: Tokens,
    private readonly principals: Principals,
    private readonly cookies: Cookies,
  ) {}

  async admitRequest({ headers, query }: Request, rule: Right[]): Promise<Principal> {
    const { authorization, 'tapyard-project': project = query.project } = headers;
    if (project !== undefined && typeof project !== 'string') throw badRequest('Choose one project.');
    // A proxy in front may use another scheme for a gate of its own.
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    return this.admit(headers, { token, project }, rule);
  }

  /**
   * For a namespace's middleware. The client sends `auth: {token?, project?}`; without a token, its cookie counts.
   * `revoked` aborts, and then the connection is closed, when the principal is revoked, expires or changes rights.
   * @throws ApiError
   */
  async admitSocket(socket: Socket, ...rule: Right[]): Promise<{ principal: Principal; revoked: AbortSignal }> {
    const { headers, auth } = socket.handshake;
    const principal = await this.admit(headers, handshakeSchema.safeParse(auth).data ?? {}, rule);
    const revocation = new AbortController();
    const unwatch = this.principals.watch(principal, () => {
      revocation.abort();
      socket.conn.close();
    });
    // A socket that a later middleware refuses never disconnects.
    socket.conn.once('close', unwatch);
    socket.once('disconnect', () => {
      socket.conn.off('close', unwatch);
      unwatch();
    });
    if (socket.conn.readyState === 'closed') unwatch();
    return { principal, revoked: revocation.signal };
  }

  private async admit(
    headers: IncomingHttpHeaders,
    { token, project }: z.infer<typeof handshakeSchema>,
    rule: Right[],
  ): Promise<Principal> {
    const shown = token ?? (isFromAnotherOrigin(headers) ? undefined : this.cookies.read(headers, 'sign-in'));
    if (!shown) throw new ApiError(401, 'unauthorized', 'Send a token in the header "Authorization: Bearer TOKEN".');
    const principal = await this.tokens.authenticate(shown, project || undefined);
    if (!principal) {
      const message = token
        ? 'This farm does not know that token, or it has expired or been revoked. Get a new one, or run `tapyard login`.'
        : 'Your sign-in has ended. Sign in again.';
      throw new ApiError(401, 'unauthorized', message);
    }
    if (project && project !== principal.projectId) {
      throw new ApiError(403, 'forbidden', `That token serves only the project "${principal.projectId}".`);
    }
    demand(principal, ...rule);
    // Whoever is outside a project must leave no trace in it, such as an audit entry, by naming it.
    return principal.rights.join() === 'account' ? { ...principal, projectId: '' } : principal;
  }
}
