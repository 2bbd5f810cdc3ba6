/** A problem that the user can fix. The message is one sentence with the remedy, and never holds a password. */
export class StartupError extends Error {
  override name = 'StartupError';
}

/** An error's code, such as ECONNREFUSED. Messages of outside services are not repeated: they may quote a secret. */
export function codeOf(error: unknown): string {
  const { code } = error as { code?: unknown };
  return typeof code === 'string' ? code : 'no answer';
}

/** How long a service may take to answer at start. */
export const CONNECT_TIMEOUT_MS = 4000;
