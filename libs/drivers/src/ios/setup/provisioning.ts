// Gets a certificate and a profile from Apple. Each part is looked for before it is made, so a run can be repeated.
import { randomBytes, X509Certificate } from 'node:crypto';
import { appleUdid, sameUdid } from '#builds';
import { type AppStoreConnect, Conflict, type Resource } from './app-store-connect.js';
import { certificateRequest } from './identity.js';
import { certificateFor, day, endOf, endsSoon, hasEnded, listsPhone, type Profile } from './profile.js';
import { readProfile } from './profile.js';
import { SetupError } from './setup-error.js';

const NAME = 'Tapyard runner';

export interface Order {
  privateKey: string;
  bundleId: string;
  /** Registered with the team if they are not yet. */
  udids: string[];
  /** Phones of the earlier profile. They stay in the new one if the team still has them. */
  earlierUdids: string[];
  say(this: void, line: string): void;
}

interface Certificate {
  id: string;
  x509: X509Certificate;
}

/** A conflict may mean that another computer has just made the same thing. */
async function findOrCreate<T>(find: () => Promise<T | undefined>, create: () => Promise<T>, hint: string): Promise<T> {
  try {
    return (await find()) ?? (await create());
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    const made = await find();
    if (made) return made;
    throw new SetupError(`${error.message} ${hint}`);
  }
}

function registerBundleId(apple: AppStoreConnect, identifier: string): Promise<Resource<'bundleIds'>> {
  return findOrCreate(
    async () => (await apple.list('bundleIds', { identifier })).find((it) => it.attributes.identifier === identifier),
    () => apple.create('bundleIds', { identifier, name: NAME, platform: 'IOS' }),
    'Choose another with --bundle-id.',
  );
}

async function registerPhone(apple: AppStoreConnect, udid: string): Promise<void> {
  const { attributes } = await findOrCreate(
    async () => (await apple.list('devices', { udid })).find((it) => sameUdid(it.attributes.udid, udid)),
    () => apple.create('devices', { udid, name: `Tapyard ${udid.slice(-8)}`, platform: 'IOS' }),
    'A team may register 100 iPhones a year.',
  );
  if (attributes.status === 'ENABLED') return;
  throw new SetupError(
    `Apple lists ${udid} as ${attributes.status}. Run this again once it is enabled at https://developer.apple.com/account/resources/devices, or choose another phone with --udid.`,
  );
}

function issued({ id, attributes }: Resource<'certificates'>): Certificate[] {
  const content = attributes.certificateContent;
  return content ? [{ id, x509: new X509Certificate(Buffer.from(content, 'base64')) }] : [];
}

/** Ours is known by its public key, so one whose answer never arrived is found again. */
async function obtainCertificate(apple: AppStoreConnect, { privateKey, say }: Order): Promise<Certificate> {
  const certificateType = 'IOS_DEVELOPMENT';
  const all = (await apple.list('certificates', { certificateType })).flatMap(issued);
  const best = certificateFor(
    privateKey,
    all.map(({ x509 }) => x509),
  );
  const current = all.find(({ x509 }) => x509 === best && !hasEnded(endOf(x509)));
  if (current && !endsSoon(endOf(current.x509))) return current;

  try {
    const csrContent = certificateRequest(privateKey);
    const [made] = issued(await apple.create('certificates', { certificateType, csrContent }));
    if (!made) throw new SetupError('Apple has not issued the certificate yet. Run this again later.');
    say(`Apple issued a development certificate, valid until ${day(endOf(made.x509))}.`);
    return made;
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    if (!current) {
      throw new SetupError(
        `${error.message} Tapyard never revokes a certificate. Use the one that the team has, with --p12 and --profile, or revoke one that nobody uses at https://developer.apple.com/account/resources/certificates.`,
      );
    }
    say(`${error.message} The present certificate stays; renew again once it ends, on ${day(endOf(current.x509))}.`);
    return current;
  }
}

function contentOf({ attributes }: Resource<'profiles'>): Profile {
  return readProfile(Buffer.from(attributes.profileContent ?? '', 'base64'));
}

export async function provision(apple: AppStoreConnect, order: Order): Promise<Profile> {
  // The certificate comes after all that may be refused, because a team may have so few.
  const bundleId = await registerBundleId(apple, order.bundleId);
  for (const udid of order.udids) await registerPhone(apple, appleUdid(udid));
  const certificate = await obtainCertificate(apple, order);

  const wanted = [...order.udids, ...order.earlierUdids];
  const enabled = await apple.list('devices', { status: 'ENABLED' });
  const phones = enabled.filter(({ attributes }) => wanted.some((udid) => sameUdid(udid, attributes.udid)));
  const fits = (profile: Profile): boolean =>
    profile.appId === order.bundleId &&
    profile.certificates.some(({ raw }) => raw.equals(certificate.x509.raw)) &&
    phones.every(({ attributes }) => listsPhone(profile, attributes.udid)) &&
    (!endsSoon(profile.endsAt) || profile.endsAt >= endOf(certificate.x509));

  const profileType = 'IOS_APP_DEVELOPMENT';
  const active = await apple.list('profiles', { profileType, profileState: 'ACTIVE' });
  const ours = active.filter(({ attributes }) => attributes.name.startsWith(NAME) && attributes.profileContent);
  const existing = ours.map(contentOf).find(fits);
  if (existing) return existing;

  // The API cannot add a phone to a profile, and refuses a name that is taken.
  const name = `${NAME} ${day(new Date())} ${randomBytes(3).toString('hex')}`;
  const relationships = {
    bundleId: { data: { type: 'bundleIds', id: bundleId.id } },
    certificates: { data: [{ type: 'certificates', id: certificate.id }] },
    devices: { data: phones.map(({ id }) => ({ type: 'devices', id })) },
  };
  const profile = contentOf(await apple.create('profiles', { name, profileType }, relationships));
  order.say(`Apple issued the profile "${name}".`);
  return profile;
}
