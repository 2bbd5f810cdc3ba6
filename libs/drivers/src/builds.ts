import { nameSchema, ToolError } from '#contract';
import type { App } from '#engine';
import { packageIn } from './android/apps/apk.js';
import { INFO_PLIST, readInfo, withZip } from './ios/builds.js';

const ANDROID_MANIFEST = 'AndroidManifest.xml';
const MANIFEST_BYTES = 16 * 1024 * 1024;

function idIn(file: string): Promise<string | undefined> {
  return withZip(file, async (zip, entries) => {
    const [manifest, second] = entries.filter(
      ({ fileName }) => fileName === ANDROID_MANIFEST || INFO_PLIST.test(fileName),
    );
    // With a second manifest, the phone might install another app than the one that was checked.
    if (!manifest || second || manifest.uncompressedSize > MANIFEST_BYTES) return undefined;
    if (manifest.fileName === ANDROID_MANIFEST) return packageIn(file);
    return (await readInfo(zip, manifest)).CFBundleIdentifier;
  });
}

/** Read before a build is installed, since the lease's scope and its undo list both go by the app. */
export async function appInBuild(file: string): Promise<App> {
  const id = nameSchema.safeParse(await idIn(file).catch(() => undefined)).data;
  if (id !== undefined) return { id };
  const hint = 'Of an app bundle (.aab), make an APK with bundletool build-apks --mode=universal.';
  throw new ToolError('bad_params', `That upload is not an .apk, an .ipa or a zipped .app. ${hint}`);
}
