import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Prisma } from '../generated/client.js';
import { RowCache } from '../infrastructure/cache.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import type { Principal } from './principal.js';

export const TOKEN_PATTERN = /^tpy_[\da-f]{48}$/;

export function newToken(): string {
  return `tpy_${randomBytes(24).toString('hex')}`;
}

/** Tokens are long and random, so a fast hash is enough. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

@Injectable()
export class Tokens {
  private readonly principals: RowCache<Principal>;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
  ) {
    this.principals = new RowCache<Principal>(cluster, 'token', (hash) =>
      database.token.findUnique({
        where: { hash },
        select: { subject: true, projectId: true, rights: true, sessionId: true, hostId: true },
      }),
    );
  }

  async authenticate(token: string): Promise<Principal | null> {
    return TOKEN_PATTERN.test(token) ? this.principals.get(hashOf(token)) : null;
  }

  async issue(principal: Principal): Promise<string> {
    const token = newToken();
    await this.database.token.create({ data: { hash: hashOf(token), ...principal } });
    this.principals.prime(hashOf(token));
    return token;
  }

  async revoke(where: Prisma.TokenWhereInput): Promise<void> {
    const hashes = (await this.database.token.findMany({ where, select: { hash: true } })).map(({ hash }) => hash);
    if (hashes.length === 0) return;
    await this.database.token.deleteMany({ where: { hash: { in: hashes } } });
    for (const hash of hashes) this.cluster.announce('token', hash);
  }
}
