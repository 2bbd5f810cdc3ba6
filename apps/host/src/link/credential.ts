import { join } from 'node:path';
import { request } from 'undici';
import { z } from 'zod';
import { apiErrorSchema, joinAnswerSchema } from '#contract';
import { StartupError } from '#lifecycle';
import { StoredFile } from '../stored-file.js';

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

const storedSchema = joinAnswerSchema.extend({ name: z.string(), url: z.string() });

/** The farm gave no verdict on a request to join. */
class FarmAway extends StartupError {}

/** The host's own token, which it gets in exchange for a join token and keeps in its data folder. */
export class Credential {
  private readonly file: StoredFile<z.infer<typeof storedSchema>>;
  /** The farm has issued the token and has yet to accept it, so joining again would not help. */
  private isUntried = false;
  private joinToken?: string;
  private hostId?: string;
  /** Set once the farm has served this process. */
  private formerId?: string;
  /** The farm that the token is for. */
  url = '';
  token = '';

  constructor(private readonly joining: Joining) {
    const remedy = 'Remove it, and start the host with a join token.';
    this.file = new StoredFile(join(joining.dataDir, 'host.json'), storedSchema, remedy);
  }

  async obtain({ url, joinToken }: FarmAddress): Promise<void> {
    const { name, enrols } = this.joining;
    this.url = url;
    this.joinToken = joinToken;
    const stored = this.file.read();
    // A token is never shown to any farm but the one that issued it.
    if (stored?.name !== name || stored.url !== url || (enrols && !stored.mayEnrol)) return this.join();
    this.token = stored.token;
    this.hostId = stored.hostId;
  }

  noteAccepted(): void {
    this.isUntried = false;
    this.formerId = this.hostId;
  }

  /** Joins again after the farm refused the token, as a new database does. Says whether to try again. */
  async renew(): Promise<boolean> {
    if (this.isUntried || !this.joinToken) return false;
    await this.join().catch((error: unknown) => {
      if (!(error instanceof FarmAway)) throw error;
    });
    return true;
  }

  private async join(): Promise<void> {
    const { url, joinToken } = this;
    const { name, enrols } = this.joining;
    if (!joinToken) throw new StartupError('This host has not joined a farm yet. Set TAPYARD_TOKEN to a join token.');
    const { statusCode, body } = await request(`${url}/api/v1/hosts/join`, {
      method: 'POST',
      headers: { authorization: `Bearer ${joinToken}`, 'content-type': 'application/json' },
      body: JSON.stringify({ name, formerId: this.formerId }),
      signal: AbortSignal.timeout(JOIN_MS),
    }).catch((error: Error) => {
      throw new FarmAway(`The farm at ${url} cannot be reached (${error.message}). Is it running?`);
    });
    const json: unknown = await body.json().catch(() => undefined);
    const answer = joinAnswerSchema.safeParse(json).data;
    if (!answer) {
      const why = apiErrorSchema.safeParse(json).data?.error.message ?? `It answered with status ${statusCode}.`;
      const Failure = statusCode >= 500 ? FarmAway : StartupError;
      throw new Failure(`The farm at ${url} did not let this host join. ${why}`);
    }
    if (enrols && !answer.mayEnrol) {
      throw new StartupError('--dedicated and --apps need a join token with the right to enrol.');
    }
    await this.file.write({ ...answer, name, url });
    this.token = answer.token;
    this.hostId = answer.hostId;
    this.isUntried = true;
  }
}
