import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFileSync } from '#lifecycle';
import { ApiError } from '../http/api-error.js';
import { SHORTEST_VAULT_KEY, type Settings } from '../infrastructure/settings.js';

export interface VaultKey {
  /** Tells one key from another, and gives nothing of it away. */
  id: string;
  bytes: Buffer;
}

type KeyPlaces = Pick<Settings, 'dataDir' | 'vaultKey'>;

export function wrongKey(): ApiError {
  return new ApiError(
    409,
    'vault_key',
    "This copy of the server does not have the key that sealed the farm's secrets. Set TAPYARD_VAULT_KEY to it on " +
      'every copy; by default it is in vault.key in the data folder. If it is lost, run `tapyard vault reset`.',
  );
}

export function deriveKey(phrase: string): VaultKey {
  const part = (purpose: string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', phrase, 'tapyard vault', purpose, length));
  return { id: part('id', 6).toString('hex'), bytes: part('seal', 32) };
}

export function keyFileOf({ dataDir }: KeyPlaces): string {
  return join(dataDir, 'vault.key');
}

export function readKey(settings: KeyPlaces): VaultKey | undefined {
  const file = keyFileOf(settings);
  const phrase = settings.vaultKey ?? (existsSync(file) ? readFileSync(file, 'utf8').trim() : '');
  return phrase.length >= SHORTEST_VAULT_KEY ? deriveKey(phrase) : undefined;
}

export function createKey(settings: KeyPlaces): VaultKey {
  const phrase = randomBytes(32).toString('base64url');
  replaceFileSync(keyFileOf(settings), `${phrase}\n`);
  return deriveKey(phrase);
}
