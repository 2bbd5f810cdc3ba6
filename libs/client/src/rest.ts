import type { ApiErrorBody, Listing } from '#contract';
import { FarmError } from './farm-error.js';

/** The part of `fetch` that the client uses. */
export type Fetch = (
  url: string,
  init: {
    method: string;
    headers: Record<string, string>;
    body?: string | AsyncIterable<Uint8Array>;
    duplex: 'half';
    signal?: AbortSignal;
  },
) => Promise<{ status: number; arrayBuffer(): Promise<ArrayBuffer> }>;

export interface ClientOptions {
  url: string;
  token: string;
  fetch?: Fetch;
}

/** A file that is sent as it is read. */
export interface Content {
  bytes: number;
  chunks: AsyncIterable<Uint8Array>;
}

interface Request {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  content?: Content;
  signal?: AbortSignal;
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** The system's code, such as ECONNREFUSED, which `fetch` keeps in `cause`. */
function reasonOf(error: unknown): string {
  const { code, message, cause } = error as { code?: string; message: string; cause?: unknown };
  return cause ? reasonOf(cause) : (code ?? message);
}

/** Requests under /api/v1. A path is given as its segments, so that no id can lead to another route. */
export class Rest {
  constructor(private readonly options: ClientOptions) {}

  async json<Answer>(method: string, path: string[], request: Request = {}): Promise<Answer> {
    const answer = parseJson(await this.bytes(method, path, request));
    if (answer === undefined) throw this.notAFarm(200);
    return answer as Answer;
  }

  async list<Item>(path: string[], request?: Request): Promise<Item[]> {
    return (await this.json<Listing<Item>>('GET', path, request)).items;
  }

  async bytes(
    method: string,
    path: string[],
    { query = {}, body, content, signal }: Request = {},
  ): Promise<Uint8Array> {
    const { url, token, fetch: send = fetch } = this.options;
    if (path.some((segment) => /^\.{0,2}$/.test(segment))) {
      throw new FarmError('bad_params', 'An id or a name must not be empty, "." or "..".');
    }
    const target = new URL(`${url.replace(/\/+$/, '')}/api/v1/${path.map(encodeURIComponent).join('/')}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) target.searchParams.set(name, String(value));
    }
    const json = body === undefined ? undefined : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${token}`,
      ...(json && { 'content-type': 'application/json' }),
      ...(content && { 'content-type': 'application/octet-stream', 'content-length': String(content.bytes) }),
    };

    let status: number;
    let bytes: Uint8Array;
    try {
      const response = await send(target.href, {
        method,
        headers,
        body: content?.chunks ?? json,
        duplex: 'half',
        signal,
      });
      status = response.status;
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      signal?.throwIfAborted();
      throw new FarmError('unreachable', `The farm at ${url} did not answer (${reasonOf(error)}). Is it running?`);
    }
    if (status >= 300) throw this.refusal(status, bytes);
    return bytes;
  }

  private refusal(status: number, bytes: Uint8Array): FarmError {
    const { code, message } = (parseJson(bytes) as Partial<ApiErrorBody> | undefined)?.error ?? {};
    if (!code || !message) return this.notAFarm(status);
    const lead = status === 401 ? `The farm at ${this.options.url} refused the token. ` : '';
    return new FarmError(code, lead + message, status);
  }

  private notAFarm(status: number): FarmError {
    const message = `${this.options.url} answered HTTP ${status}, but not as a Tapyard farm does. Check the address.`;
    return new FarmError('unexpected', message, status);
  }
}
