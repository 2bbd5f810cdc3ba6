import { z } from 'zod';

export const errorCodeSchema = z.enum([
  'not_found',
  'ambiguous',
  'not_actionable',
  'stale',
  'busy',
  'paused',
  'locked',
  'not_answering',
  'reconnecting',
  'not_connected',
  'timeout',
  'expect_failed',
  'off_route',
  'bad_params',
  'unsupported',
  'not_allowed',
  'session_ended',
  'internal',
]);
export type ErrorCode = z.infer<typeof errorCodeSchema>;

/** A failure that a tool reports to its caller. The message says what happened, and what to do. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Ends an error's message when an action was sent and its fate is unknown. */
export const MAY_HAVE_HAPPENED = 'The action may have happened: look before repeating it.';

/** The body of every REST answer whose status is 400 or above. */
export const apiErrorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
export type ApiErrorBody = z.infer<typeof apiErrorSchema>;
