import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Entry, ZipFile } from 'yauzl';
import { z } from 'zod';
import { ToolError } from '#contract';
import type { App } from '#engine';
import { quote } from '#screen';

export const INFO_PLIST = /^((?:Payload\/)?[^/]+\.app)\/Info\.plist$/;
const MOST = { infoBytes: 4 * 1024 ** 2, unpackedBytes: 8 * 1024 ** 3, files: 200_000 };
const UNIX_MODE = { type: 0o170000, link: 0o120000, executable: 0o111 };

/** It goes into program arguments, so it must not pass for an option. */
export const bundleIdSchema = z.string().regex(/^\w[\w.-]*$/);

const optionalText = z.string().optional().catch(undefined);
const tagsSchema = z.array(z.string()).catch([]);

/** An Info.plist, or the part of one that a device lists for an app. */
export const appInfoSchema = z.object({
  CFBundleIdentifier: bundleIdSchema,
  CFBundleDisplayName: optionalText,
  CFBundleName: optionalText,
  CFBundleExecutable: optionalText,
  CFBundleSupportedPlatforms: tagsSchema,
  SBAppTags: tagsSchema,
  Path: optionalText,
});
type AppInfo = z.infer<typeof appInfoSchema>;

function appOf(info: AppInfo): App {
  return { id: info.CFBundleIdentifier, name: info.CFBundleDisplayName || info.CFBundleName };
}

/** The apps in a device's list that a person can open. iOS has many more, which it hides. */
export function listedApps(infos: unknown[]): App[] {
  return infos
    .flatMap((info) => appInfoSchema.safeParse(info).data ?? [])
    .filter(({ SBAppTags }) => !SBAppTags.includes('hidden'))
    .map(appOf);
}

export function infoIn(infos: unknown[], appId: string): AppInfo | undefined {
  return infos.map((one) => appInfoSchema.safeParse(one).data).find((one) => one?.CFBundleIdentifier === appId);
}

/** iOS puts each install in a folder with a new UUID. A copy whose folder is not told matches no other. */
export function fingerprintIn(infos: unknown[], appId: string): string | undefined {
  const info = infoIn(infos, appId);
  return info && (info.Path ?? randomUUID());
}

function badBuild(why: string): ToolError {
  return new ToolError('bad_params', `That is no iOS build: ${why}. Give an .ipa, or a simulator's .app in a zip.`);
}

/** An IPA, or a zip that holds an .app folder. */
export class Build {
  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Entry[],
    /** The app's folder inside the zip. */
    private readonly folder: string,
    readonly app: App,
  ) {}

  /** Opens it for the length of `use`, if it was built for `platform`. */
  static with<Result>(
    file: string,
    platform: 'iPhoneOS' | 'iPhoneSimulator',
    use: (build: Build) => Promise<Result>,
  ): Promise<Result> {
    return withZip(file, async (zip, entries) => {
      const entry = entries.find(({ fileName }) => INFO_PLIST.test(fileName));
      if (!entry) throw badBuild('it holds no app');
      const info = await readInfo(zip, entry);
      const builtFor = info.CFBundleSupportedPlatforms;
      if (builtFor.length > 0 && !builtFor.includes(platform)) {
        throw new ToolError('bad_params', `That was built for ${quote(builtFor.join())}, and this needs ${platform}.`);
      }
      return use(new Build(zip, entries, dirname(entry.fileName), appOf(info)));
    });
  }

  get isIpa(): boolean {
    return this.folder.startsWith('Payload/');
  }

  /** Gives the path of the .app folder. yauzl has refused every name that would lead outside, and checks each size. */
  async unpack(into: string): Promise<string> {
    const files = this.entries.filter(
      ({ fileName }) => fileName.startsWith(`${this.folder}/`) && !fileName.endsWith('/'),
    );
    if (files.reduce((sum, file) => sum + file.uncompressedSize, 0) > MOST.unpackedBytes) {
      throw badBuild('it unpacks to more than 8 GiB');
    }
    for (const file of files) {
      const mode = file.externalFileAttributes >>> 16;
      if ((mode & UNIX_MODE.type) === UNIX_MODE.link) throw badBuild(`${quote(file.fileName)} is a symbolic link`);
      const path = join(into, file.fileName);
      await mkdir(dirname(path), { recursive: true });
      const target = createWriteStream(path, { mode: mode & UNIX_MODE.executable ? 0o755 : 0o644 });
      await pipeline(await contentOf(this.zip, file), target);
    }
    return join(into, this.folder);
  }
}

export async function withZip<Result>(
  file: string,
  use: (zip: ZipFile, entries: Entry[]) => Promise<Result>,
): Promise<Result> {
  const { default: yauzl } = await import('yauzl');
  const zip = await new Promise<ZipFile>((resolve, reject) => {
    yauzl.open(file, { autoClose: false, lazyEntries: true }, (error, opened) =>
      error ? reject(badBuild('it is not a zip file')) : resolve(opened),
    );
  });
  try {
    return await use(zip, await entriesOf(zip));
  } finally {
    zip.close();
  }
}

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    if (zip.entryCount > MOST.files) return reject(badBuild(`it holds more than ${MOST.files} files`));
    zip.on('entry', (entry: Entry) => {
      entries.push(entry);
      zip.readEntry();
    });
    zip.on('end', () => resolve(entries)).on('error', (error: Error) => reject(badBuild(quote(error.message))));
    zip.readEntry();
  });
}

function contentOf(zip: ZipFile, entry: Entry): Promise<Readable> {
  return new Promise((resolve, reject) => {
    zip.openReadStream(entry, (error, stream) => (error ? reject(badBuild(quote(error.message))) : resolve(stream)));
  });
}

export async function readInfo(zip: ZipFile, entry: Entry): Promise<AppInfo> {
  if (entry.uncompressedSize > MOST.infoBytes) throw badBuild('its Info.plist is too large');
  const { parse, parseBinary } = await import('plist');
  try {
    const bytes = await buffer(await contentOf(zip, entry));
    return appInfoSchema.parse(
      bytes.toString('latin1', 0, 6) === 'bplist' ? parseBinary(bytes) : parse(bytes.toString()),
    );
  } catch {
    throw badBuild('its Info.plist names no app');
  }
}
