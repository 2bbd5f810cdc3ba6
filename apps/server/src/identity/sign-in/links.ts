import { randomBytes } from 'node:crypto';
import { LIMITS, type OneTimeLink } from '#contract';
import { hashOf } from '../../auth/tokens.js';
import type { LinkPurpose, Prisma } from '../../generated/client.js';
import type { Transaction } from '../../infrastructure/database/database.js';
import { fromNow } from '../../infrastructure/timing.js';

type LinkFacts = Omit<Prisma.LinkCreateManyInput, 'hash' | 'expiresAt'>;

const LIFE_SECONDS: Record<LinkPurpose, number> = {
  signIn: LIMITS.signInLinkSeconds,
  password: LIMITS.passwordLinkSeconds,
  firstAdmin: LIMITS.passwordLinkSeconds,
};

export async function storeLink(tx: Transaction, facts: LinkFacts): Promise<{ code: string; expiresAt: Date }> {
  const code = randomBytes(24).toString('hex');
  const expiresAt = fromNow(LIFE_SECONDS[facts.purpose] * 1000);
  await tx.link.deleteMany({ where: { expiresAt: { lte: new Date() } } });
  // Whoever asks for a new link may have sent the last one to the wrong person.
  if (facts.purpose === 'password') await tx.link.deleteMany({ where: { purpose: 'password', userId: facts.userId } });
  await tx.link.create({ data: { ...facts, hash: hashOf(code), expiresAt } });
  return { code, expiresAt };
}

/** The code is in the fragment, which a browser sends to no server and no proxy's log. */
export async function makeLink(tx: Transaction, origin: string, facts: LinkFacts): Promise<OneTimeLink> {
  const { code, expiresAt } = await storeLink(tx, facts);
  return { url: `${origin}/sign-in#link=${code}`, expiresAt: expiresAt.toISOString() };
}
