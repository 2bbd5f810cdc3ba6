import { z } from 'zod';
import { describeIssues, flowText, LIMITS } from '#contract';

const REQUEST_SECONDS = 60;
const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

const requestSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  method: z.string().toUpperCase(),
  headers: z.record(z.string(), flowText).nullish(),
  body: z.string().nullish(),
  multipartForm: z.record(z.string(), z.union([flowText], { error: 'only texts can be sent, and no files' })).nullish(),
});

function formOf(parts: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(parts)) form.append(name, value);
  return form;
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > LIMITS.requestBytes) throw new Error(`The response is over ${LIMITS.requestBytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Redirects are followed by hand, so that each address is checked before anything is sent to it. */
async function send(
  request: z.output<typeof requestSchema>,
  origins: readonly string[],
  signal: AbortSignal,
): Promise<Response> {
  const headers = new Headers(request.headers ?? {});
  let url = new URL(request.url);
  let { method } = request;
  let body = request.multipartForm ? formOf(request.multipartForm) : request.body;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (!origins.includes(url.origin)) {
      throw new Error(`${url.origin} is not allowed. An admin can add it to http in the project's policy.`);
    }
    const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' });
    const location = response.headers.get('location');
    if (!REDIRECTS.includes(response.status) || location === null) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    if (next.origin !== url.origin) for (const name of ['authorization', 'cookie']) headers.delete(name);
    if (response.status < 307) [method, body] = ['GET', undefined];
    url = next;
  }
  throw new Error(`There were over ${MOST_REDIRECTS} redirects.`);
}

/** Carries out a request of a flow's `http`. Both it and its response, or `{error}`, are JSON. */
export async function respondTo(json: string, origins: readonly string[], signal: AbortSignal): Promise<string> {
  try {
    const request = requestSchema.safeParse(JSON.parse(json));
    if (!request.success) throw new Error(describeIssues(request.error));
    const response = await send(
      request.data,
      origins,
      AbortSignal.any([signal, AbortSignal.timeout(REQUEST_SECONDS * 1000)]),
    );
    const { ok, status, headers } = response;
    return JSON.stringify({ ok, status, headers: Object.fromEntries(headers), body: await textOf(response) });
  } catch (error) {
    signal.throwIfAborted();
    const { message, cause } = error as Error & { cause?: Error };
    return JSON.stringify({ error: `http: ${cause?.message ?? message}` });
  }
}
