import { z } from 'zod';

/** The HTTP status and the Java class of each error in the server's common/exceptions. */
const KINDS = {
  'invalid argument': [400, 'InvalidArgumentException'],
  'invalid element state': [400, 'InvalidElementStateException'],
  'invalid selector': [400, 'InvalidSelectorException'],
  'invalid session id': [404, 'NoSuchDriverException'],
  'no such alert': [404, 'NoAlertOpenException'],
  'no such element': [404, 'ElementNotFoundException'],
  'stale element reference': [404, 'StaleElementReferenceException'],
  'unknown command': [404, 'UnknownCommandException'],
  'session not created': [500, 'SessionNotCreatedException'],
  'unknown error': [500, 'UiAutomator2Exception'],
} as const;

export class RunnerError extends Error {
  constructor(
    readonly kind: keyof typeof KINDS,
    message: string,
  ) {
    super(message);
  }
}

export function invalid(message: string): RunnerError {
  return new RunnerError('invalid argument', message);
}

function classify(error: unknown): RunnerError {
  if (error instanceof RunnerError) return error;
  if (error instanceof z.ZodError) return invalid(`java.lang.IllegalArgumentException: ${z.prettifyError(error)}`);
  if (error instanceof SyntaxError) return invalid(`com.google.gson.JsonSyntaxException: ${error.message}`);
  return new RunnerError('unknown error', String(error));
}

export function errorReply(error: unknown): { status: number; value: unknown } {
  const { kind, message } = classify(error);
  const [status, javaClass] = KINDS[kind];
  const stacktrace = `io.appium.uiautomator2.common.exceptions.${javaClass}: ${message}\n\tat java.lang.Thread.run(Thread.java:1012)\n`;
  return { status, value: { error: kind, message, stacktrace } };
}
