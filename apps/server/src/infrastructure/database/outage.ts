/**
 * Prisma's codes for a server that is out of reach. Then PostgreSQL's for a broken connection, for a
 * server that is stopping or starting, for too many clients, and for a transaction that stalled
 * (postgresql.org/docs/current/errcodes-appendix.html).
 */
const CODES = /^(P10(01|02|08|17)|08\w{3}|57P0[123]|53300|25P03)$/;
const ADAPTER_KINDS = ['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout'];
/** pg gives these no code, and Prisma passes them on as they are. */
const MESSAGES =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/;

interface Failure {
  code?: string;
  originalCode?: string;
  kind?: string;
  message?: string;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** An error, and those that Prisma and its adapter wrapped in it. */
export function causesOf(error: unknown): Failure[] {
  if (!error) return [];
  const failure = error as Failure;
  return [failure, ...causesOf(failure.meta?.driverAdapterError ?? failure.cause)];
}

/** Whether a query failed for want of a database, so that the same one may work in a moment. */
export function isDatabaseOutage(error: unknown): boolean {
  return causesOf(error).some(
    ({ code, originalCode, kind = '', message = '' }) =>
      CODES.test(originalCode ?? code ?? '') || ADAPTER_KINDS.includes(kind) || MESSAGES.test(message),
  );
}
