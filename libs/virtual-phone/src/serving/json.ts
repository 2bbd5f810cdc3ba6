import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';

const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** Why a request's body will not be read, if it will not. */
export function bodyRefusal({ headers }: IncomingMessage): string | undefined {
  if (headers['transfer-encoding'] !== undefined) return 'Transfer-Encoding is not supported';
  if (Number(headers['content-length']) > MAX_BODY_BYTES) return `The body is larger than ${MAX_BODY_BYTES} bytes`;
  return undefined;
}

/** An empty body reads as an empty object. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  return JSON.parse((await text(request)) || '{}');
}

export function sendJson(response: ServerResponse, status: number, json: string): void {
  const headers = { 'Content-Type': 'application/json;charset=UTF-8', 'Content-Length': Buffer.byteLength(json) };
  response.writeHead(status, headers).end(json);
}
