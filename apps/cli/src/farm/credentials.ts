import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { FarmClient } from '#client';
import { UserError } from '../terminal/failure.js';
import { plainFetch } from './http.js';

export interface FarmOptions {
  /** The local farm's folder. */
  data?: string;
}

export interface Credentials {
  url: string;
  token: string;
  hostToken: string;
}

export function dataFolder({ data }: FarmOptions): string {
  return resolve(data || process.env.TAPYARD_DATA || join(homedir(), '.tapyard'));
}

export function credentialsFile(folder: string): string {
  return join(folder, 'credentials.json');
}

export function readCredentials(folder: string): Credentials | undefined {
  const file = credentialsFile(folder);
  try {
    const { url, token, hostToken } = JSON.parse(readFileSync(file, 'utf8')) as Partial<Credentials>;
    if (url && token && hostToken) return { url, token, hostToken };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new UserError(`${file} is damaged. Start the farm again to have it rewritten.`);
}

function urlFromEnvironment(): string | undefined {
  const text = process.env.TAPYARD_URL?.trim();
  if (!text) return undefined;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new UserError('TAPYARD_URL is not valid: set it to an address such as https://farm.example.com.');
  }
  return url.href.replace(/\/+$/, '');
}

function tokenFromEnvironment(): string | undefined {
  const token = process.env.TAPYARD_TOKEN?.trim();
  if (token && /[^!-~]/.test(token)) throw new UserError('TAPYARD_TOKEN holds a character that no token has.');
  return token || undefined;
}

/** `--data` outranks the environment, so that a command that `up` printed means that farm in any shell. */
export function findFarm(options: FarmOptions, kind: 'token' | 'hostToken' = 'token'): { url: string; token: string } {
  const url = options.data ? undefined : urlFromEnvironment();
  const token = options.data ? undefined : tokenFromEnvironment();
  if (url && token) return { url, token };

  const folder = dataFolder(options);
  const local = readCredentials(folder);
  if (url && url !== local?.url) {
    throw new UserError(`Set TAPYARD_TOKEN to a token for ${url}. The local farm's token is sent nowhere else.`);
  }
  if (!local) {
    const remedy = 'Start one with `npm start` or `tapyard up`, or set TAPYARD_URL and TAPYARD_TOKEN.';
    throw new UserError(`No farm is running from ${folder}. ${remedy}`, 'not_connected');
  }
  return { url: local.url, token: token ?? local[kind] };
}

export function connect(options: FarmOptions): FarmClient {
  return new FarmClient({ ...findFarm(options), fetch: plainFetch });
}
