import { readFile } from 'node:fs/promises';
import { type CryptoKey, importPKCS8, SignJWT } from 'jose';
import { z } from 'zod';
import { SetupError } from './setup-error.js';

/** Where a team's API key is. The key itself is read for each use, and never copied. */
export const apiKeySchema = z.object({ keyId: z.string(), issuerId: z.string(), keyFile: z.string() });
export type ApiKey = z.infer<typeof apiKeySchema>;

const APPLE = 'https://api.appstoreconnect.apple.com';
const LOOPBACK = ['127.0.0.1', '[::1]', 'localhost'];
const PAGE_SIZE = 200;
const MOST_PAGES = 100;
const TIMEOUT_MS = 60_000;
/** Apple refuses a token that ends over 20 minutes from now, so this leaves room for a clock that is ahead. */
const TOKEN_LIFE = '10m';

const ATTRIBUTES = {
  bundleIds: z.object({ identifier: z.string() }),
  devices: z.object({ udid: z.string(), status: z.string() }),
  certificates: z.object({ certificateContent: z.string().nullish() }),
  profiles: z.object({ name: z.string(), profileContent: z.string().nullish() }),
};
type Kind = keyof typeof ATTRIBUTES;
export interface Resource<K extends Kind> {
  id: string;
  attributes: z.infer<(typeof ATTRIBUTES)[K]>;
}

const errorsSchema = z.object({ errors: z.array(z.object({ title: z.string(), detail: z.string().nullish() })) });

function resourceSchema<K extends Kind>(kind: K): z.ZodType<Resource<K>> {
  return z.object({ id: z.string(), attributes: ATTRIBUTES[kind] }) as unknown as z.ZodType<Resource<K>>;
}

/** Apple's 409: the thing exists already, or the team may have no more of them. */
export class Conflict extends SetupError {}

/** Lists and creates. It has no way to change, revoke or delete anything. */
export class AppStoreConnect {
  private constructor(
    private readonly origin: string,
    private readonly key: ApiKey,
    private readonly secret: CryptoKey,
  ) {}

  static async open(key: ApiKey, env: NodeJS.ProcessEnv): Promise<AppStoreConnect> {
    const url = URL.parse(env.TAPYARD_ASC_URL || APPLE);
    if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.includes(url.hostname)))) {
      throw new SetupError('TAPYARD_ASC_URL must be an https address, or an http one on this computer.');
    }
    try {
      const pem = await readFile(key.keyFile, 'utf8');
      return new AppStoreConnect(url.origin, key, await importPKCS8(pem.trim(), 'ES256'));
    } catch {
      throw new SetupError(
        `No App Store Connect key can be read from ${key.keyFile}. Give the AuthKey_….p8 file with --asc-key-file.`,
      );
    }
  }

  /** Apple's filters also match parts of a value, so the caller picks the exact one. */
  async list<K extends Kind>(kind: K, filters: Record<string, string> = {}): Promise<Resource<K>[]> {
    const pageSchema = z.object({
      data: z.array(resourceSchema(kind)),
      links: z.object({ next: z.string().nullish() }),
    });
    let url = new URL(`/v1/${kind}?limit=${PAGE_SIZE}`, this.origin);
    for (const [name, value] of Object.entries(filters)) url.searchParams.set(`filter[${name}]`, value);

    const found: Resource<K>[] = [];
    for (let page = 0; page < MOST_PAGES; page++) {
      const { data, links } = await this.request(url, pageSchema);
      found.push(...data);
      if (!links.next) return found;
      const next = URL.parse(links.next, url.href);
      if (next?.origin !== this.origin) {
        throw new SetupError(`App Store Connect named a next page on another site, which is not asked: ${links.next}`);
      }
      url = next;
    }
    throw new SetupError(`App Store Connect's list of ${kind} did not end after ${MOST_PAGES} pages.`);
  }

  async create<K extends Kind>(kind: K, attributes: object, relationships?: object): Promise<Resource<K>> {
    const body = JSON.stringify({ data: { type: kind, attributes, relationships } });
    const answerSchema = z.object({ data: resourceSchema(kind) });
    return (await this.request(new URL(`/v1/${kind}`, this.origin), answerSchema, body)).data;
  }

  /** Nothing is sent twice: after a lost answer, the next run finds what was made by listing. */
  private async request<T>(url: URL, schema: z.ZodType<T>, body?: string): Promise<T> {
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${await this.token()}`, ...(body && { 'content-type': 'application/json' }) },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new SetupError(`${this.origin} did not answer. Check the network, and run this again.`);
    });
    const answer: unknown = await response.json().catch(() => undefined);
    if (!response.ok) throw refusal(response, answer);
    const parsed = schema.safeParse(answer);
    if (!parsed.success) throw new SetupError(`The answer from ${url.origin}${url.pathname} cannot be read.`);
    return parsed.data;
  }

  private token(): Promise<string> {
    return new SignJWT()
      .setProtectedHeader({ alg: 'ES256', kid: this.key.keyId, typ: 'JWT' })
      .setIssuer(this.key.issuerId)
      .setAudience('appstoreconnect-v1')
      .setIssuedAt()
      .setExpirationTime(TOKEN_LIFE)
      .sign(this.secret);
  }
}

function refusal({ status, headers }: Response, answer: unknown): SetupError {
  const errors = errorsSchema.safeParse(answer).data?.errors ?? [];
  const reason = errors.map(({ title, detail }) => detail ?? title).join(' ') || 'no reason given';
  const said = `App Store Connect answered ${status}: "${reason}"`;
  switch (status) {
    case 401:
      return new SetupError(
        "App Store Connect does not accept the key. Check --asc-key-id, --asc-issuer-id, this computer's clock, and that the key has not been revoked.",
      );
    case 403:
      return new SetupError(`${said} Use a team key with the Admin role, and accept any new agreement of Apple's.`);
    case 409:
      return new Conflict(said);
    case 429: {
      // Such as "user-hour-lim:3500;user-hour-rem:0;", counted over the last 60 minutes.
      const allowance = /user-hour-lim:(\d+)/.exec(headers.get('x-rate-limit') ?? '')?.[1];
      const used = allowance ? `its ${allowance} requests an hour` : 'its allowance';
      return new SetupError(`This App Store Connect key has used ${used}. Run this again later; an hour is enough.`);
    }
    default:
      return new SetupError(`${said} Run this again later.`);
  }
}
