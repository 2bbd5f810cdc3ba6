/** FBCommandStatus.m. */
const STATUSES = {
  'invalid session id': 404,
  'no such element': 404,
  'stale element reference': 404,
  'no such alert': 404,
  'unknown command': 404,
  'invalid argument': 400,
  'invalid element state': 400,
  'invalid selector': 400,
  'unknown error': 500,
  'session not created': 500,
  'unsupported operation': 500,
};

export class WdaError extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUSES,
    message: string,
  ) {
    super(message);
    this.status = STATUSES[code];
  }
}
