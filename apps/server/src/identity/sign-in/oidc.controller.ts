import { Controller, Get, Query, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { Allow } from '../../auth/principal.js';
import { ApiError } from '../../http/api-error.js';
import { Cookies } from '../../http/cookies.js';
import { Authority, Described } from '../../http/decorators.js';
import { Database } from '../../infrastructure/database/database.js';
import { Log } from '../../infrastructure/log.js';
import { Settings } from '../../infrastructure/settings.js';
import { fromNow } from '../../infrastructure/timing.js';
import { storeLink } from './links.js';
import { checksSchema, Oidc, OIDC_PATH } from './oidc.js';
import { SignIns } from './sign-ins.js';

const FLOW_MS = 10 * 60_000;

/** Where a sign-in ends: on a page of the farm, or at a `tapyard login` on the browser's computer (RFC 8252). */
const destinationSchema = z
  .object({
    next: z
      .string()
      .regex(/^\/(?![/\\])[!-~]{0,500}$/, 'expected a path on this farm')
      .optional(),
    port: z.coerce.number().int().min(1024).max(65535).optional(),
    challenge: z
      .string()
      .regex(/^[\da-f]{64}$/)
      .optional(),
  })
  .refine(({ port, challenge }) => !port === !challenge, 'Give both port and challenge, or neither.');
type Destination = z.infer<typeof destinationSchema>;

const flowSchema = z.object({ checks: checksSchema, destination: destinationSchema });

function failureAt({ port }: Destination, code: 'expired' | 'refused' | 'disabled' | 'provider_failed'): string {
  return port ? `http://127.0.0.1:${port}/?error=${code}` : `/sign-in#error=${code}`;
}

function readFlow(cookie = ''): z.infer<typeof flowSchema> | undefined {
  try {
    return flowSchema.parse(JSON.parse(cookie));
  } catch {
    return undefined;
  }
}

@Controller(OIDC_PATH)
export class OidcController {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly oidc: Oidc,
    private readonly signIns: SignIns,
    private readonly cookies: Cookies,
    private readonly log: Log,
  ) {}

  @Get()
  @Allow('anyone')
  @Described({ summary: 'Send a browser to the identity provider.' })
  async startOidc(
    @Query({ schema: destinationSchema }) destination: Destination,
    @Authority() authority: string,
    @Res() response: Response,
  ): Promise<void> {
    this.refuseWithoutProvider();
    const started = await this.oidc.start(this.settings.originFor(authority)).catch((error) => this.noteFailure(error));
    if (!started) return response.redirect(failureAt(destination, 'provider_failed'));
    this.cookies.set(response, 'oidc', JSON.stringify({ checks: started.checks, destination }), fromNow(FLOW_MS));
    response.redirect(started.url.href);
  }

  @Get('callback')
  @Allow('anyone')
  @Described({ summary: 'Where the identity provider sends a browser back.' })
  async finishOidc(@Authority() authority: string, @Req() request: Request, @Res() response: Response): Promise<void> {
    this.refuseWithoutProvider();
    const callback = new URL(request.originalUrl, this.settings.originFor(authority));
    const flow = readFlow(this.cookies.read(request.headers, 'oidc'));
    if (flow?.checks.state !== callback.searchParams.get('state')) return response.redirect(failureAt({}, 'expired'));
    this.cookies.clear(response, 'oidc');

    const { checks, destination } = flow;
    const isRefused = callback.searchParams.get('error') === 'access_denied';
    if (isRefused) return response.redirect(failureAt(destination, 'refused'));
    const user = await this.oidc.finish(callback, checks).catch((error) => this.noteFailure(error));
    if (!user) return response.redirect(failureAt(destination, 'provider_failed'));
    if (user.isDisabled) return response.redirect(failureAt(destination, 'disabled'));

    const { next = '/', port, challenge } = destination;
    if (port) {
      const { code } = await storeLink(this.database, { purpose: 'signIn', userId: user.id, verifierHash: challenge });
      return response.redirect(`http://127.0.0.1:${port}/?code=${code}`);
    }
    await this.signIns.begin(response, { userId: user.id, method: 'oidc', client: 'browser' });
    response.redirect(next);
  }

  private refuseWithoutProvider(): void {
    if (this.settings.signIn.oidc) return;
    throw new ApiError(404, 'not_found', 'This farm has no identity provider. TAPYARD_OIDC_ISSUER gives it one.');
  }

  /** The provider's own code, such as invalid_client, is what an admin needs. */
  private noteFailure(failure: unknown): undefined {
    const { error = 'no code' } = failure as { error?: string };
    this.log.failure(`asking the identity provider (${error.slice(0, 50)})`, failure);
    return undefined;
  }
}
