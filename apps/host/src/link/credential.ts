import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { request } from 'undici';
import writeFileAtomic from 'write-file-atomic';
import { apiErrorSchema, type JoinAnswer, joinAnswerSchema } from '#contract';
import { StartupError } from '#lifecycle';

const JOIN_MS = 15_000;

export interface FarmAddress {
  url: string;
  /** Needed only until the host has a credential of its own. */
  joinToken?: string;
}

interface Joining {
  name: string;
  dataDir: string;
  /** Whether the host will ask for devices to be enrolled. */
  enrols: boolean;
}

type Stored = JoinAnswer & { name: string; url: string };

/** The host's own token, which it gets in exchange for a join token and keeps in its data folder. */
export class Credential {
  private readonly file: string;
  private isFresh = false;
  private joinToken?: string;
  /** The farm that the token is for. */
  url = '';
  token = '';

  constructor(private readonly joining: Joining) {
    this.file = join(joining.dataDir, 'host.json');
  }

  async obtain({ url, joinToken }: FarmAddress): Promise<void> {
    const { name, enrols } = this.joining;
    this.url = url;
    this.joinToken = joinToken;
    const stored = existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as Stored) : undefined;
    // A token is never shown to any farm but the one that issued it.
    if (stored?.name === name && stored.url === url && (stored.mayEnrol || !enrols)) this.token = stored.token;
    else await this.join();
  }

  /** Joins again after the farm refused a stored token. Says whether there is a new one to try. */
  async renew(): Promise<boolean> {
    if (this.isFresh || !this.joinToken) return false;
    await this.join();
    return true;
  }

  private async join(): Promise<void> {
    const { url, joinToken } = this;
    const { name, enrols } = this.joining;
    if (!joinToken) throw new StartupError('This host has not joined a farm yet. Set TAPYARD_TOKEN to a join token.');
    const { statusCode, body } = await request(`${url}/api/v1/hosts/join`, {
      method: 'POST',
      headers: { authorization: `Bearer ${joinToken}`, 'content-type': 'application/json' },
      body: JSON.stringify({ name }),
      signal: AbortSignal.timeout(JOIN_MS),
    }).catch((error: Error) => {
      throw new StartupError(`The farm at ${url} cannot be reached (${error.message}). Is it running?`);
    });
    const json: unknown = await body.json().catch(() => undefined);
    const answer = joinAnswerSchema.safeParse(json).data;
    if (!answer) {
      const why = apiErrorSchema.safeParse(json).data?.error.message ?? `It answered with status ${statusCode}.`;
      throw new StartupError(`The farm at ${url} did not let this host join. ${why}`);
    }
    if (enrols && !answer.mayEnrol) {
      throw new StartupError('--dedicated and --apps need a join token with the right to enrol.');
    }
    await writeFileAtomic(this.file, JSON.stringify({ ...answer, name, url } satisfies Stored), { mode: 0o600 });
    this.token = answer.token;
    this.isFresh = true;
  }
}
