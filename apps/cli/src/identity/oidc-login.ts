import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type FarmClient, FarmError } from '#client';
import type { SignedIn } from '#contract';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import { openInBrowser } from './browser.js';

const WAIT_MINUTES = 5;
const FAILURES = new Map([
  ['refused', 'Your identity provider refused the sign-in.'],
  ['disabled', 'Your user is disabled on this farm. Ask an admin.'],
  ['provider_failed', "The farm could not check you with its identity provider. The server's log has the cause."],
]);

/** The farm sends the browser back to a port of this computer, with a code that only this process can redeem. */
export async function signInByOidc(farm: FarmClient, startUrl: string, open: boolean): Promise<SignedIn> {
  const verifier = randomBytes(32).toString('hex');
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `${startUrl}?port=${port}&challenge=${createHash('sha256').update(verifier).digest('hex')}`;
  warn(`Sign in within ${WAIT_MINUTES} minutes, in a browser on this computer:\n  ${url}`);
  if (open) openInBrowser(url);

  const finish = async (query: URLSearchParams): Promise<SignedIn> => {
    const failure = FAILURES.get(query.get('error') ?? '');
    if (failure) throw new UserError(failure, 'unauthorized');
    return farm.identity.redeemLink({ code: query.get('code') ?? '', verifier, client: 'cli' });
  };
  try {
    return await new Promise<SignedIn>((resolve, reject) => {
      const remedy =
        'With no browser here, run `tapyard view --no-open` elsewhere, and give its link to `tapyard login`.';
      setTimeout(() => reject(new UserError(`Nobody signed in. ${remedy}`)), WAIT_MINUTES * 60_000).unref();
      server.on('request', (request, response) => {
        const query = new URLSearchParams(request.url?.split('?')[1]);
        response.setHeader('content-type', 'text/plain; charset=utf-8').setHeader('connection', 'close');
        if (!query.has('code') && !query.has('error')) return void response.writeHead(404).end();
        finish(query).then(
          (signedIn) => response.end('You are signed in. Go back to the terminal.', () => resolve(signedIn)),
          (error: Error) => {
            const isStray = error instanceof FarmError && ['link_expired', 'bad_params'].includes(error.code);
            response.writeHead(400).end(error.message, () => isStray || reject(error));
          },
        );
      });
    });
  } finally {
    server.close().closeAllConnections();
  }
}
