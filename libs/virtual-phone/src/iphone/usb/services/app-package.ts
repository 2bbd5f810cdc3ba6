import { buffer } from 'node:stream/consumers';
import { parse } from 'plist';
import yauzl from 'yauzl';
import { z } from 'zod';
import { contentOf, type Files } from './files.js';

const INFO = 'Info.plist';
const SIGNATURE = '_CodeSignature/CodeResources';
const MAX_INFO_BYTES = 4 * 1024 * 1024;

const Info = z.looseObject({
  CFBundleIdentifier: z.string().optional(),
  CFBundleDisplayName: z.string().optional(),
  CFBundleName: z.string().optional(),
  CFBundleShortVersionString: z.string().optional(),
  MinimumOSVersion: z.string().optional(),
});

export type AppInfo = z.output<typeof Info> & { CFBundleIdentifier: string };

/** `code` is installd's name for the failure, and `stage` is the last status it reported. */
export class InstallError extends Error {
  constructor(
    readonly code: string,
    readonly stage: string,
    description: string,
  ) {
    super(description);
  }
}

interface Bundle {
  info?: Buffer;
  signed: boolean;
}

async function unzipBundle(ipa: Buffer): Promise<Bundle> {
  const bundle: Bundle = { signed: false };
  const zip = await yauzl.fromBufferPromise(ipa);
  for await (const entry of zip.eachEntry()) {
    const inner = /^Payload\/[^/]+\.app\/(.+)/.exec(entry.fileName)?.[1];
    if (inner === SIGNATURE) bundle.signed = true;
    if (inner === INFO && entry.uncompressedSize <= MAX_INFO_BYTES) {
      bundle.info = await buffer(await zip.openReadStreamPromise(entry));
    }
  }
  return bundle;
}

async function openBundle(files: Files, path: string): Promise<Bundle> {
  const entry = files.get(path);
  if (entry && !entry.chunks) {
    const info = files.get(`${path}/${INFO}`);
    return { info: info?.chunks && contentOf(info), signed: files.get(`${path}/${SIGNATURE}`) !== undefined };
  }
  const bundle = entry && (await unzipBundle(contentOf(entry)).catch(() => undefined));
  if (bundle) return bundle;
  const description = entry ? 'Could not extract archive' : `Could not open ${path}: No such file or directory`;
  throw new InstallError('PackageExtractionFailed', 'ExtractingPackage', description);
}

function readInfo({ info = Buffer.alloc(0) }: Bundle, path: string): z.output<typeof Info> {
  try {
    return Info.parse(parse(info));
  } catch {
    const description = `Failed to load Info.plist from bundle at path ${path}`;
    throw new InstallError('PackageInspectionFailed', 'InspectingPackage', description);
  }
}

/** The Info.plist of an .ipa file or an .app folder that iOS would accept. A signature must be there, and is not read. */
export async function inspectPackage(files: Files, path: string, systemVersion: string): Promise<AppInfo> {
  const bundle = await openBundle(files, path);
  const info = readInfo(bundle, path);
  const { CFBundleIdentifier, MinimumOSVersion: needed = '0' } = info;
  if (!CFBundleIdentifier) {
    const description = `Bundle at path ${path} did not have a CFBundleIdentifier in its Info.plist`;
    throw new InstallError('MissingBundleIdentifier', 'InspectingPackage', description);
  }
  if (needed.replace(/(\.0)+$/, '').localeCompare(systemVersion, 'en', { numeric: true }) > 0) {
    const description = `The system version is lower than the minimum OS version specified for bundle at ${path}. Have ${systemVersion}; need ${needed}`;
    throw new InstallError('DeviceOSVersionTooLow', 'PreflightingApplication', description);
  }
  if (!bundle.signed) {
    const description = `Failed to verify code signature of ${path} : 0xe800801c (No code signature found.)`;
    throw new InstallError('ApplicationVerificationFailed', 'VerifyingApplication', description);
  }
  return { ...info, CFBundleIdentifier };
}
