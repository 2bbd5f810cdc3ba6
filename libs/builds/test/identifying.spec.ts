import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SERVER_APK_PATH, version } from 'appium-uiautomator2-server';
import fc from 'fast-check';
import { BadBuild, identifyBuild, whyUnfit } from '#builds';
import { binaryXml, BUILDS, zipOf } from '../../../test/support/builds.js';
import { topElements } from '../src/android/binary-xml.js';

const APP = 'com.example.notes';
const UDID = '00008110-000A1C2E3F40801E';
const FOR_SIMULATOR = { CFBundleSupportedPlatforms: ['iPhoneSimulator'] };
const MANIFEST = binaryXml(['manifest', { package: APP }, ['uses-sdk', { minSdkVersion: 26 }]]);

const folder = mkdtempSync(join(tmpdir(), 'tapyard-builds-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function identify(content) {
  writeFileSync(join(folder, 'build'), await content);
  return identifyBuild(join(folder, 'build'));
}

const apk = (options, id = APP) => BUILDS.android(id, 'Notes', options);
const ipa = (options) => BUILDS.ios(APP, 'Notes', options);
const archiveOf = async (...files) => zipOf({ ...(await Promise.all(files)) });
const withBytes = async (zip, change) => change(Buffer.from(await zip));

/** A Protocol Buffers field that holds a text or a message. */
function field(number, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([number * 8 + 2, content.length]), content]);
}

describe('a build is known by its contents', () => {
  test("an APK from Android's own tools", async () => {
    expect(await identifyBuild(SERVER_APK_PATH)).toMatchObject({
      format: 'apk',
      app: 'io.appium.uiautomator2.server',
      version: expect.stringContaining(`${version} (`),
      minApiLevel: 26,
    });
  });

  test('split APKs among other files, as in an .xapk', async () => {
    const splits = ['x86_64', 'arm64-v8a'].map((abi) => apk({ split: `config.${abi}`, abis: [abi] }));
    expect(await identify(archiveOf('{}', ...splits, apk({ requiredSplitTypes: 'base__abi' })))).toMatchObject({
      format: 'split-apks',
      app: APP,
      abis: ['arm64-v8a', 'x86_64'],
    });
  });

  test("one variant of bundletool's several", async () => {
    const variant = (kind, ...paths) =>
      field(1, field(2, ...paths.map((path) => field(2, field(2, path), field(kind)))), [3 * 8, 1]);
    const files = {
      'toc.pb': Buffer.concat([variant(4, 'alone'), variant(3, 'base', 'de'), variant(3, 'base_2', 'de')]),
      alone: await apk({ minSdkVersion: 19 }),
      base: await apk({ minSdkVersion: 21 }),
      base_2: await apk({ minSdkVersion: 29 }),
      de: await apk({ split: 'config.de' }),
    };
    expect(await identify(zipOf(files))).toMatchObject({ format: 'split-apks', minApiLevel: 21 });
  });

  test("an IPA with its profile, and a simulator's app", async () => {
    const info = { CFBundleShortVersionString: '1.4', CFBundleVersion: '212', MinimumOSVersion: '16.4' };
    expect(await identify(ipa({ info, profile: { ProvisionedDevices: [UDID] } }))).toEqual({
      ...{ platform: 'ios', format: 'ipa', app: APP, version: '1.4 (212)', minOs: '16.4' },
      profile: { expiresAt: '2999-01-01T00:00:00.000Z', udids: [UDID] },
    });
    expect(await identify(ipa({ info: FOR_SIMULATOR, folder: 'Notes.app' }))).toMatchObject({
      format: 'simulator-app',
    });
  });
});

test.each([
  ['text', () => 'hello', 'no zip file'],
  ['a download that broke off', () => withBytes(apk(), (zip) => zip.subarray(0, -30)), 'damaged'],
  ['an app bundle', () => zipOf({ 'BundleConfig.pb': 'x', 'base/manifest/AndroidManifest.xml': 'x' }), 'bundletool'],
  ['a zip of something else', () => zipOf({ 'notes.txt': 'x' }), 'holds no app'],
  ['a split alone', () => apk({ split: 'config.de' }), 'only a part'],
  ['a base alone', () => apk({ requiredSplitTypes: 'base__abi' }), 'only the base'],
  ['two whole APKs', () => archiveOf(apk(), apk({ abis: ['x86'] })), 'several whole APKs'],
  ["another app's split", () => archiveOf(apk(), apk({ split: 'x' }, 'com.example.other')), 'another app'],
  ['expansion files', async () => zipOf({ app: await apk(), 'Android/obb/main.obb': 'x' }), 'expansion'],
  ['an APK that is an IPA too', () => zipOf({ 'AndroidManifest.xml': MANIFEST, 'A.app/Info.plist': 'x' }), 'both'],
  ['an app for a television', () => ipa({ info: { CFBundleSupportedPlatforms: ['AppleTVOS'] } }), 'AppleTVOS'],
  ["a phone's bare app", () => ipa({ info: { CFBundleSupportedPlatforms: ['iPhoneOS'] }, folder: 'A.app' }), 'no IPA'],
  ['a damaged profile', () => ipa({ profile: { ExpirationDate: 'soon' } }), 'profile is damaged'],
  ['a manifest of zeros', () => zipOf({ 'AndroidManifest.xml': Buffer.from(MANIFEST).fill(0, 8) }), 'is damaged'],
  ['a huge manifest', () => zipOf({ 'AndroidManifest.xml': Buffer.alloc(5 * 2 ** 20) }), 'too large'],
  [
    'a name that leads outside',
    () =>
      withBytes(zipOf({ 'up/x': 'x' }), (zip) =>
        Buffer.from(zip.toString('latin1').replaceAll('up/', '../'), 'latin1'),
      ),
    'invalid relative path',
  ],
  [
    'a file that outgrows its stated size',
    () =>
      withBytes(zipOf({ 'AndroidManifest.xml': Buffer.alloc(2 ** 20) }), (zip) => {
        zip.writeUInt32LE(10, zip.indexOf('PK\x01\x02') + 24);
        return zip;
      }),
    'too many bytes',
  ],
])('%s is refused', async (_, make, why) => {
  const error = await identify(make()).catch((thrown) => thrown);
  expect([error instanceof BadBuild, error.message]).toEqual([true, expect.stringContaining(why)]);
});

test('a manifest with any bytes changed is read or found damaged', () => {
  const changes = fc.array(fc.tuple(fc.nat(MANIFEST.length - 1), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)));
  const property = fc.property(changes, (changed) => {
    const xml = Buffer.from(MANIFEST);
    for (const [at, byte] of changed) xml[at] = byte;
    try {
      topElements(xml, ['manifest', 'uses-sdk']);
    } catch (error) {
      expect(error.name).toBe('RangeError');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('a phone', () => {
  const signed = (profile) => ({ platform: 'ios', format: 'ipa', profile: { expiresAt: '2999-01-01', ...profile } });
  const iphone = { kind: 'physical', osVersion: '17.10', target: { udid: UDID.replace('-', '').toLowerCase() } };
  const android = { kind: 'physical', target: { apiLevel: 30, abis: ['arm64-v8a', 'armeabi-v7a'] } };

  test.each([
    [signed({ udids: [UDID] }), iphone],
    [{ ...signed(), minOs: '17.9' }, iphone],
    [
      { platform: 'ios', format: 'simulator-app' },
      { kind: 'simulator', target: {} },
    ],
    [{ platform: 'android', minApiLevel: 30, abis: ['armeabi-v7a', 'x86'] }, android],
  ])('takes %j', (build, phone) => expect(whyUnfit(build, phone)).toBeUndefined());

  test.each([
    [`UDID ${UDID}`, signed({ udids: ['other'] }), iphone],
    ['App Store', signed({ udids: [] }), iphone],
    ['expired on 2020-05-01', signed({ expiresAt: '2020-05-01T10:00:00Z' }), iphone],
    ['no provisioning profile', { platform: 'ios', format: 'ipa' }, iphone],
    ['needs 18.0', { ...signed(), minOs: '18.0' }, iphone],
    ['for a simulator', { platform: 'ios', format: 'simulator-app' }, iphone],
    ['for a phone', signed(), { kind: 'simulator', target: {} }],
    ['bare WebDriverAgent', signed(), { kind: 'physical' }],
    ['needs 31', { platform: 'android', minApiLevel: 31 }, android],
    ['is for x86_64', { platform: 'android', abis: ['x86_64'] }, android],
  ])('is unfit: %s', (why, build, phone) => expect(whyUnfit(build, phone)).toContain(why));
});
