import type { Request, RequestHandler } from 'express';
import type { Log } from './log.js';
import type { Meters } from './meters.js';

const PROBES = ['/healthz', '/readyz', '/metrics'];

/** The path itself is never logged: a signed URL is a credential, and a query may hold anything. */
function idsIn({ originalUrl }: Request): object {
  const find = (pattern: RegExp): string | undefined => pattern.exec(originalUrl)?.[1];
  return {
    sessionId: find(/\/(s-[a-z\d]{10})\b/),
    runId: find(/\/(run-[a-z\d]{12})\b/),
    leaseId: find(/\/(lease-[a-z\d]{12})\b/),
  };
}

export function observeRequests(log: Log, meters: Meters): RequestHandler {
  return (request, response, next) => {
    const startedAt = performance.now();
    response.once('close', () => {
      const route = (request.route as { path: string } | undefined)?.path ?? 'other';
      if (PROBES.includes(route)) return;
      // 499 is nginx's status for a caller that left before the answer.
      const labels = { method: request.method, route, status: response.headersSent ? response.statusCode : 499 };
      const ms = performance.now() - startedAt;
      meters.answered(labels, ms);
      log.info('A request was answered', { ...labels, ...idsIn(request), durationMs: Math.round(ms) });
    });
    next();
  };
}
