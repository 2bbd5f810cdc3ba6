import { generateKeyPair } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { AdbCredentialStore, AdbPrivateKey } from '@yume-chan/adb';
import { replaceFileSync } from '#lifecycle';

/** The host's own adb key, made when a phone first asks for one. */
export function keyStoreIn(dataDir: string): AdbCredentialStore {
  const file = join(dataDir, 'adb-key.der');
  const stored = (): AdbPrivateKey => ({ buffer: readFileSync(file), name: `tapyard@${hostname()}` });
  return {
    iterateKeys: () => (existsSync(file) ? [stored()] : []),
    async generateKey() {
      const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
      mkdirSync(dataDir, { recursive: true });
      // Another phone may have been offered a key meanwhile.
      if (!existsSync(file)) replaceFileSync(file, privateKey.export({ type: 'pkcs8', format: 'der' }));
      return stored();
    },
  };
}
