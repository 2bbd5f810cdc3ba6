import { createRequire } from 'node:module';
import type forge from 'node-forge';
import { z } from 'zod';
import type { BuildFacts } from '#contract';
import { BadBuild } from '../zip.js';

const contentSchema = z.object({
  ExpirationDate: z.date(),
  ProvisionedDevices: z.array(z.string()).default([]),
  ProvisionsAllDevices: z.boolean().default(false),
});

function bytesWithin({ value }: forge.asn1.Asn1): string {
  return typeof value === 'string' ? value : value.map(bytesWithin).join('');
}

/** ContentInfo → [0] → SignedData → EncapsulatedContentInfo → [0], whose octets may come in pieces (RFC 5652). */
export function signedContent(cms: Buffer): string {
  // Loaded on first use, since that takes a while.
  const { asn1 } = createRequire(import.meta.url)('node-forge') as typeof forge;
  let node = asn1.fromDer(cms.toString('binary'));
  for (const index of [1, 0, 2, 1]) node = node.value[index] as forge.asn1.Asn1;
  return Buffer.from(bytesWithin(node), 'binary').toString();
}

/** Until when, and on which phones. The phone checks Apple's signature on it. */
export async function termsOf(profile: Buffer): Promise<BuildFacts['profile']> {
  const { parse } = await import('plist');
  try {
    const { ExpirationDate, ProvisionedDevices, ProvisionsAllDevices } = contentSchema.parse(
      parse(signedContent(profile)),
    );
    return { expiresAt: ExpirationDate.toISOString(), udids: ProvisionsAllDevices ? undefined : ProvisionedDevices };
  } catch {
    throw new BadBuild('its provisioning profile is damaged', 'Export the IPA again.');
  }
}
