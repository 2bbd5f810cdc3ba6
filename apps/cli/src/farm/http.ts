import type { IncomingMessage } from 'node:http';
import { arrayBuffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Fetch } from '#client';

const KEEP_ALIVE_MS = 15_000;

/** Node's own `fetch` takes longer to load than a whole `tapyard call`, and gives up on an answer after five minutes. */
export const plainFetch: Fetch = async (url, { body, ...options }) => {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, options, resolve).on('error', reject);
    // Probes notice a farm that vanished during a long wait.
    outgoing.setSocketKeepAlive(true, KEEP_ALIVE_MS);
    if (typeof body !== 'object') return void outgoing.end(body);
    pipeline(body, outgoing).catch(reject);
    // The farm may refuse a file before it has read it.
    outgoing.on('response', (early) => early.on('end', () => outgoing.writableFinished || outgoing.destroy()));
  });
  return { status: response.statusCode ?? 0, body: response, arrayBuffer: () => arrayBuffer(response) };
};
