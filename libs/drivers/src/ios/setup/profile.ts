import { createPrivateKey, X509Certificate } from 'node:crypto';
import { parse } from 'plist';
import { z } from 'zod';
import { sameUdid, signedContent } from '#builds';
import { SetupError } from './setup-error.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const RENEWAL_DAYS = 30;

/** A provisioning profile. The phone checks Apple's signature on it; here it is only read. */
export interface Profile {
  bytes: Buffer;
  team: string;
  /** A bundle id, or a prefix that ends in `*`. */
  appId: string;
  udids: string[];
  certificates: X509Certificate[];
  endsAt: Date;
  isForDevelopment: boolean;
}

const contentSchema = z.object({
  ExpirationDate: z.date(),
  DeveloperCertificates: z.array(z.instanceof(Uint8Array)),
  ProvisionedDevices: z.array(z.string()).default([]),
  Entitlements: z.object({ 'application-identifier': z.string(), 'get-task-allow': z.boolean().default(false) }),
});

export function readProfile(bytes: Buffer): Profile {
  try {
    const content = contentSchema.parse(parse(signedContent(bytes)));
    const [team = '', ...appId] = content.Entitlements['application-identifier'].split('.');
    return {
      bytes,
      team,
      appId: appId.join('.'),
      udids: content.ProvisionedDevices,
      certificates: content.DeveloperCertificates.map((der) => new X509Certificate(der)),
      endsAt: content.ExpirationDate,
      isForDevelopment: content.Entitlements['get-task-allow'],
    };
  } catch {
    throw new SetupError('The profile cannot be read. Give an iOS App Development .mobileprovision file.');
  }
}

export function listsPhone(profile: Profile, udid: string): boolean {
  return profile.udids.some((listed) => sameUdid(listed, udid));
}

export function allowsBundleId({ appId }: Profile, bundleId: string): boolean {
  return appId.endsWith('*') ? bundleId.startsWith(appId.slice(0, -1)) : bundleId === appId;
}

export function endOf(certificate: X509Certificate): Date {
  return new Date(certificate.validTo);
}

/** Of the certificates that were issued for this key, the one that lasts longest. */
export function certificateFor(privateKey: string, certificates: X509Certificate[]): X509Certificate | undefined {
  const key = createPrivateKey(privateKey);
  const own = certificates.filter((certificate) => certificate.checkPrivateKey(key));
  return own.sort((one, other) => endOf(other).getTime() - endOf(one).getTime())[0];
}

export function hasEnded(end: Date): boolean {
  return end.getTime() <= Date.now();
}

export function endsSoon(end: Date): boolean {
  return end.getTime() - Date.now() <= RENEWAL_DAYS * DAY_MS;
}

export function day(date: Date): string {
  return date.toISOString().slice(0, 10);
}
