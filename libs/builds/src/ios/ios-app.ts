import { mkdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Entry } from 'yauzl';
import { z } from 'zod';
import { type BuildFacts, ToolError } from '#contract';
import { BadBuild, quoted, Zip } from '../zip.js';
import { termsOf } from './profile.js';

export const INFO_PLIST = /^(?:Payload\/)?[^/]+\.app\/Info\.plist$/;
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
  CFBundleShortVersionString: optionalText,
  CFBundleVersion: optionalText,
  CFBundleSupportedPlatforms: tagsSchema,
  MinimumOSVersion: optionalText,
  SBAppTags: tagsSchema,
  Path: optionalText,
});
export type AppInfo = z.infer<typeof appInfoSchema>;

type Sdk = 'iPhoneOS' | 'iPhoneSimulator';

async function readInfo(bytes: Buffer): Promise<AppInfo> {
  const { parse, parseBinary } = await import('plist');
  try {
    const isBinary = bytes.toString('latin1', 0, 6) === 'bplist';
    return appInfoSchema.parse(isBinary ? parseBinary(bytes) : parse(bytes.toString()));
  } catch {
    throw new BadBuild('its Info.plist names no app');
  }
}

function modeOf(entry: Entry): number {
  return entry.externalFileAttributes >>> 16;
}

/** An IPA, or a zip that holds a simulator's .app folder. */
export class IosApp {
  private constructor(
    private readonly zip: Zip,
    /** The app's folder inside the zip. */
    private readonly folder: string,
    readonly info: AppInfo,
  ) {}

  /** Nothing if the zip holds no iOS app. */
  static async in(zip: Zip): Promise<IosApp | undefined> {
    const entry = zip.only((name) => INFO_PLIST.test(name));
    return entry && new IosApp(zip, posix.dirname(entry.fileName), await readInfo(await zip.read(entry)));
  }

  /** Opens it for the length of `use`, if it was built for `sdk`. */
  static with<Result>(file: string, sdk: Sdk, use: (app: IosApp) => Promise<Result> | Result): Promise<Result> {
    return Zip.with(file, async (zip) => {
      const app = await IosApp.in(zip);
      if (!app) throw new BadBuild('it holds no iOS app', "Give an IPA, or a simulator's .app in a zip.");
      if (app.sdk() === sdk) return use(app);
      throw new ToolError('bad_params', `That was built for "${app.sdk()}", and this needs ${sdk}.`);
    });
  }

  /** @throws BadBuild if neither a phone nor a simulator would take it */
  sdk(): Sdk {
    const isIpa = this.folder.startsWith('Payload/');
    const [sdk = isIpa ? 'iPhoneOS' : 'iPhoneSimulator'] = this.info.CFBundleSupportedPlatforms;
    if (sdk === 'iPhoneOS') {
      if (isIpa) return sdk;
      throw new BadBuild("it is a phone's app, but no IPA", 'Zip it inside a folder called Payload.');
    }
    if (sdk !== 'iPhoneSimulator') throw new BadBuild(`it was built for ${quoted(sdk)}`);
    const link = this.files.find((file) => (modeOf(file) & UNIX_MODE.type) === UNIX_MODE.link);
    if (link) throw new BadBuild(`${quoted(link.fileName)} is a symbolic link`, 'Zip the file that it points to.');
    return sdk;
  }

  async profile(): Promise<BuildFacts['profile']> {
    const entry = this.zip.only((name) => name === `${this.folder}/embedded.mobileprovision`);
    return entry && termsOf(await this.zip.read(entry));
  }

  /** Gives the path of the .app folder. */
  async unpack(into: string): Promise<string> {
    for (const file of this.files) {
      const path = join(into, file.fileName);
      await mkdir(dirname(path), { recursive: true });
      await this.zip.extract(file, path, modeOf(file) & UNIX_MODE.executable ? 0o755 : 0o644);
    }
    return join(into, this.folder);
  }

  private get files(): Entry[] {
    return this.zip.entries.filter(({ fileName }) => fileName.startsWith(`${this.folder}/`));
  }
}
