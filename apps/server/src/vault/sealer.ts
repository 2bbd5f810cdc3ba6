import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';
import { Settings } from '../infrastructure/settings.js';
import { createKey, readKey, type VaultKey, wrongKey } from './vault-key.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Encrypts what must not be readable in the database or its backups. `context` says what the text belongs to, such as
 * `run:ID`, and the text opens only with the same context.
 */
@Injectable()
export class Sealer {
  private key?: VaultKey;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
  ) {}

  /**
   * Not for use inside a transaction, since it asks the database which key the farm uses.
   * @throws ApiError `vault_key`, so that no copy seals what the others cannot open
   */
  async seal(text: string, context: string): Promise<string> {
    const key = await this.farmsKey();
    if (!key) throw wrongKey();
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key.bytes, nonce).setAAD(Buffer.from(context));
    // JSON keeps a lone surrogate, which UTF-8 would replace.
    const body = Buffer.concat([cipher.update(JSON.stringify(text)), cipher.final()]);
    return `${key.id}.${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url')}`;
  }

  /** @throws ApiError `vault_key`, whose message says why and what to do */
  open(sealed: string, context: string): string {
    const [keyId, encoded = ''] = sealed.split('.');
    this.key ??= readKey(this.settings);
    if (!this.key || this.key.id !== keyId) throw wrongKey();
    const bytes = Buffer.from(encoded, 'base64url');
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, this.key.bytes, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      const body = bytes.subarray(NONCE_BYTES + TAG_BYTES);
      return JSON.parse(Buffer.concat([decipher.update(body), decipher.final()]).toString()) as string;
    } catch {
      throw new ApiError(409, 'vault_key', 'A sealed value was changed in the database. Store it again.');
    }
  }

  async canSeal(): Promise<boolean> {
    return (await this.farmsKey()) !== undefined;
  }

  /** The first key that seals anything becomes the farm's. */
  private async farmsKey(): Promise<VaultKey | undefined> {
    const { farm } = this.database;
    let { vaultKeyId } = await farm.findFirstOrThrow();
    this.key ??= readKey(this.settings);
    if (vaultKeyId === null) {
      this.key ??= createKey(this.settings);
      await farm.updateMany({ where: { vaultKeyId: null }, data: { vaultKeyId: this.key.id } });
      ({ vaultKeyId } = await farm.findFirstOrThrow());
    }
    return this.key?.id === vaultKeyId ? this.key : undefined;
  }
}
