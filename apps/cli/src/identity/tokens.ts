import type { Token, TokenRequest } from '#contract';
import type { ListingOptions } from '../commands/fleet.js';
import { connect } from '../farm/credentials.js';
import { print, printJson, printTable, warn } from '../terminal/output.js';
import { describeTime } from './wording.js';

interface TokenOptions extends ListingOptions, Pick<TokenRequest, 'kind' | 'rights'> {
  expires?: number | 'never';
}

function describeExpiry({ expiresAt, rights }: Token): string {
  if (!expiresAt) return 'never';
  return rights.length === 0 ? 'expired' : describeTime(expiresAt);
}

export async function listTokens(options: ListingOptions): Promise<void> {
  const items = await connect(options).identity.tokens();
  if (options.json) return printJson({ items });
  printTable([
    ['ID', 'KIND', 'NAME', 'OWNER', 'PROJECT', 'RIGHTS', 'LAST USED', 'EXPIRES', ''],
    ...items.map((token) => [
      token.id,
      token.kind,
      token.name,
      token.owner.name,
      token.project ?? 'any',
      token.rights.join(','),
      token.lastUsedAt ? describeTime(token.lastUsedAt) : 'never',
      describeExpiry(token),
      token.isCurrent ? 'in use' : '',
    ]),
  ]);
}

/** Standard output holds the token alone, so that it can be piped into a secret store. */
export async function createToken(name: string, options: TokenOptions): Promise<void> {
  const { kind, rights, expires } = options;
  const expiresInSeconds = expires === 'never' ? null : expires;
  const made = await connect(options).identity.createToken({ name, kind, rights, expiresInSeconds });
  if (options.json) return printJson(made);
  const facts = `project ${made.project}; rights ${made.rights.join(', ')}; expires ${describeExpiry(made)}`;
  warn(`Made ${made.id} (${facts}). Set TAPYARD_TOKEN to it. It is shown only now:`);
  print(made.token);
}

export async function revokeToken(id: string, options: ListingOptions): Promise<void> {
  const token = await connect(options).identity.revokeToken(id);
  if (options.json) return printJson({ ok: true, id });
  print(`${id} (${token.name}) is revoked.`);
}
