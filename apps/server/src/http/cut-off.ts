import { STATUS_CODES } from 'node:http';
import type { Response } from 'express';
import type { ApiErrorBody } from '#contract';
import type { ApiError } from './api-error.js';

/**
 * Ends a request that is being served. To its handler this is a caller who left, which every handler copes with. So
 * the refusal is written past the response and onto the socket, as Node does with a request that times out.
 */
export function cutOff(response: Response, { status, code, message }: ApiError): void {
  if (response.writableEnded) return;
  if (!response.headersSent) {
    const body = JSON.stringify({ error: { code, message } } satisfies ApiErrorBody);
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'content-type: application/json; charset=utf-8',
      `content-length: ${Buffer.byteLength(body)}`,
      'connection: close',
    ];
    response.socket?.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  }
  response.destroy();
}
