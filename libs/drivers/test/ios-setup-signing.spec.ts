import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { readProfile } from '../src/ios/setup/profile.js';
import { SetupError } from '../src/ios/setup/setup-error.js';
import { chooseSigning, readSigning } from '../src/ios/setup/signing.js';
import { inDays, issueCertificate, makeP12, makeProfile, MockApple, newKeys, serve } from './ios-setup-apple.js';

const [ONE, TWO] = ['00008110-000A1B2C3D4E5F60', '00008120-0011223344556677'];
const mine = newKeys();
const other = newKeys();
let apple, dataDir, apiKey, said;

beforeEach(async () => {
  apple = await MockApple.start();
  dataDir = mkdtempSync(join(tmpdir(), 'tapyard-signing-'));
  apiKey = { keyId: apple.keyId, issuerId: apple.issuerId, keyFile: join(dataDir, 'AuthKey.p8') };
  writeFileSync(apiKey.keyFile, apple.keyPem);
  said = [];
});
afterEach(() => {
  apple.close();
  rmSync(dataDir, { recursive: true });
  expect(apple.changes.filter((request) => !request.startsWith('POST'))).toEqual([]);
});

async function sign(choice, udids = [ONE], url = apple.url) {
  const context = { dataDir, env: { TAPYARD_ASC_URL: url }, say: (line) => said.push(line) };
  return (await chooseSigning(context, choice))(udids);
}

describe('with an App Store Connect key', () => {
  test('everything is made once, and kept for its owner alone', async () => {
    const signing = await sign({ apiKey });
    expect(signing.profile).toMatchObject({ udids: [ONE], appId: signing.bundleId });
    await sign({ apiKey });
    expect(apple.changes).toEqual(['POST bundleIds', 'POST devices', 'POST certificates', 'POST profiles']);

    apple.requests = [];
    expect((await sign({})).profile.bytes).toEqual(signing.profile.bytes);
    expect(apple.requests).toEqual([]);
    const folder = join(dataDir, 'ios/signing');
    expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  test.each(['bundleIds', 'devices', 'certificates', 'profiles'])(
    'a lost answer makes no second of %s',
    async (type) => {
      apple.loseAnswerTo = `POST ${type}`;
      await expect(sign({ apiKey })).rejects.toThrow('did not answer');
      await sign({ apiKey });
      expect(apple.changes).toHaveLength(4);
    },
  );

  test('the exact bundle id is found behind pages of near ones', async () => {
    for (const end of ['.a', '.b', '.c', '.d', '']) apple.add('bundleIds', { identifier: `com.example.run${end}` });
    expect((await sign({ apiKey, bundleId: 'com.example.run' })).profile.appId).toBe('com.example.run');
    expect(apple.changes).not.toContain('POST bundleIds');
  });

  test('the token never goes to another origin, by a link or a redirect', async () => {
    const asked = [];
    const elsewhere = await serve((request, response) => response.end(`${asked.push(request.url)}`));
    const redirecting = await serve((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
    apple.nextOrigin = elsewhere.url;
    for (const end of 'abc') apple.add('bundleIds', { identifier: `a.b${end}` });
    await expect(sign({ apiKey, bundleId: 'a.b' })).rejects.toThrow('another site');
    await expect(sign({ apiKey }, [ONE], redirecting.url)).rejects.toThrow('answered 307');
    elsewhere.close();
    redirecting.close();
    expect(asked).toEqual([]);
  });

  test('a new phone gets a new profile that keeps the others, under the same certificate', async () => {
    await sign({ apiKey });
    const { profile } = await sign({}, [TWO.replace('-', '').toLowerCase()]);
    expect(profile.udids).toEqual([ONE, TWO]);
    expect([apple.certificates.length, apple.profiles.length]).toEqual([1, 2]);
  });

  test("a second host's folder on the same computer needs no second certificate", async () => {
    await sign({ apiKey });
    const second = { dataDir: join(dataDir, 'second'), env: { TAPYARD_ASC_URL: apple.url }, say: () => undefined };
    const signer = await chooseSigning(second, { apiKey, otherHosts: [dataDir] });
    await signer([ONE]);
    expect(apple.changes).toHaveLength(4);
  });

  test('a used-up allowance is named, and the next run goes on from there', async () => {
    apple.allowance = 6;
    await expect(sign({ apiKey })).rejects.toThrow('has used its 6 requests an hour');
    apple.allowance = 3500;
    await sign({ apiKey });
    expect(apple.certificates).toHaveLength(1);
  });

  test("a team's other certificates are left alone when there is no room", async () => {
    apple.addCertificate(other.publicKey);
    apple.mostCertificates = 1;
    await expect(sign({ apiKey })).rejects.toThrow(/You already have.*never revokes.*--p12/);
  });

  test('signing that ends soon is renewed, or kept while Apple has no room', async () => {
    Object.assign(apple, { days: 20, mostCertificates: 1 });
    await sign({ apiKey });
    apple.days = 365;
    expect((await sign({})).endsAt < inDays(21)).toBe(true);
    expect(said.at(-1)).toContain('The present certificate stays');
    apple.mostCertificates = 2;
    expect((await sign({})).endsAt > inDays(364)).toBe(true);
  });

  test('a revoked certificate is replaced when the key is given again', async () => {
    const first = await sign({ apiKey });
    apple.certificates = [];
    expect((await sign({ apiKey })).certificate.serialNumber).not.toBe(first.certificate.serialNumber);
  });

  test('a disabled phone costs no certificate', async () => {
    apple.add('devices', { udid: ONE, status: 'DISABLED' });
    await expect(sign({ apiKey })).rejects.toThrow('as DISABLED');
    expect(apple.certificates).toEqual([]);
  });

  test('a wrong key is named, and does not replace the kept one', async () => {
    await sign({ apiKey });
    await expect(sign({ apiKey: { ...apiKey, keyId: 'TYPO' } })).rejects.toThrow('does not accept the key');
    await expect(sign({ apiKey: { ...apiKey, keyFile: dataDir } })).rejects.toThrow('AuthKey_….p8');
    expect((await readSigning(dataDir)).apiKey).toEqual(apiKey);
  });
});

describe("with the user's own certificate", () => {
  const own = ({ days, algorithm, password = 'secret', ...profile } = {}) => {
    const certificate = issueCertificate(mine.publicKey, days);
    return {
      p12: makeP12(mine.key, certificate, 'secret', algorithm),
      password,
      profile: makeProfile({ certificates: [certificate], udids: [ONE], ...profile, days: profile.profileDays }),
    };
  };

  test.each([
    ['*', '3des', /^tapyard\.t\w+\.xctrunner$/],
    ['com.example.*', 'aes256', /^com\.example\.tapyard\./],
    ['com.example.runner', 'aes256', /^com\.example\.runner$/],
  ])('a profile for %s decides the bundle id', async (appId, algorithm, expected) => {
    expect((await sign({ own: own({ appId, algorithm }) })).bundleId).toMatch(expected);
    expect((await sign({})).bundleId).toMatch(expected);
    expect(apple.requests).toEqual([]);
  });

  test.each([
    ['the password is wrong', { password: 'guess' }],
    ['The certificate ended', { days: -1 }],
    ['The profile ended', { profileDays: -1 }],
    ['does not name the certificate', { certificates: [issueCertificate(other.publicKey)] }],
    [`does not list ${ONE}`, { udids: [TWO] }],
    ['is for com.other.*, not com.example.run', { appId: 'com.other.*' }],
    ['is for distribution', { forDevelopment: false }],
  ])('it is refused, and nothing is kept: %s', async (message, fault) => {
    await expect(sign({ own: own(fault), bundleId: 'com.example.run' })).rejects.toThrow(message);
    expect(await readSigning(dataDir)).toBeUndefined();
  });

  test('a cut-off or random profile gets a clear error', () => {
    const { profile } = own();
    const cut = fc.nat(profile.length - 1).map((length) => profile.subarray(0, length));
    const refused = (bytes) => expect(() => readProfile(Buffer.from(bytes))).toThrow(SetupError);
    fc.assert(fc.property(fc.oneof(cut, fc.uint8Array()), refused), { seed: 4 });
  });
});
