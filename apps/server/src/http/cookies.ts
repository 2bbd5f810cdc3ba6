import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { parse } from 'cookie';
import type { CookieOptions, Response } from 'express';
import { Settings } from '../infrastructure/settings.js';

/** `oidc` must come along when the provider sends the browser back. */
const SAME_SITE = { 'sign-in': 'strict', known: 'strict', oidc: 'lax' } as const;
type Cookie = keyof typeof SAME_SITE;

/** The farm's cookies. No script can read them. */
@Injectable()
export class Cookies {
  private readonly isSecure: boolean;

  constructor(settings: Settings) {
    this.isSecure = settings.publicUrl?.protocol === 'https:';
  }

  read(headers: IncomingHttpHeaders, cookie: Cookie): string | undefined {
    return parse(headers.cookie ?? '')[this.nameOf(cookie, headers)];
  }

  set(response: Response, cookie: Cookie, value: string, expires: Date): void {
    response.cookie(this.nameOf(cookie, response.req.headers), value, { ...this.optionsOf(cookie), expires });
  }

  clear(response: Response, cookie: Cookie): void {
    response.clearCookie(this.nameOf(cookie, response.req.headers), this.optionsOf(cookie));
  }

  private optionsOf(cookie: Cookie): CookieOptions {
    return { httpOnly: true, secure: this.isSecure, sameSite: SAME_SITE[cookie] };
  }

  /** `__Host-` keeps a sibling domain from setting it. Cookies ignore ports, and one computer may run two farms. */
  private nameOf(cookie: Cookie, { host = '' }: IncomingHttpHeaders): string {
    return this.isSecure ? `__Host-tapyard-${cookie}` : `tapyard-${cookie}-${/:(\d+)$/.exec(host)?.[1] ?? 80}`;
  }
}
