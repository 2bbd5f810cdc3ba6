import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { nameSchema, ToolError } from '#contract';
import type { App } from '#engine';

/** In an .ipa, or a simulator's .app in a zip. */
const INFO_PLIST = /^(Payload\/)?[^/]+\.app\/Info\.plist$/;
const ANDROID_MANIFEST = 'AndroidManifest.xml';
const MANIFEST_BYTES = 16 * 1024 * 1024;

async function packageIn(file: string): Promise<unknown> {
  const reader = createRequire(import.meta.url)('@devicefarmer/adbkit-apkreader') as {
    open(file: string): Promise<{ readManifest(): Promise<{ package?: unknown }> }>;
  };
  return (await (await reader.open(file)).readManifest()).package;
}

async function idIn(file: string): Promise<unknown> {
  const [{ default: yauzl }, plist] = await Promise.all([import('yauzl'), import('plist')]);
  const zip = await yauzl.openPromise(file, { autoClose: false });
  try {
    const manifests = [];
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName === ANDROID_MANIFEST || INFO_PLIST.test(entry.fileName)) manifests.push(entry);
    }
    // With a second manifest, the phone might install another app than the one that was checked.
    const [manifest, second] = manifests;
    if (!manifest || second || manifest.uncompressedSize > MANIFEST_BYTES) return undefined;
    if (manifest.fileName === ANDROID_MANIFEST) return await packageIn(file);
    const info = plist.parse(await buffer(await zip.openReadStreamPromise(manifest)));
    return (info as { CFBundleIdentifier?: unknown }).CFBundleIdentifier;
  } finally {
    zip.close();
  }
}

/** Read before a build is installed, since the lease's scope and its undo list both go by the app. */
export async function appInBuild(file: string): Promise<App> {
  const id = nameSchema.safeParse(await idIn(file).catch(() => undefined)).data;
  if (id !== undefined) return { id };
  const hint = 'Of an app bundle (.aab), make an APK with bundletool build-apks --mode=universal.';
  throw new ToolError('bad_params', `That upload is not an .apk, an .ipa or a zipped .app. ${hint}`);
}
