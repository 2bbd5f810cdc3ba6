import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { type GoIos, GoIosError } from '../go-ios.js';

const IMAGE_MS = 300_000;
const MANIFEST = 'BuildManifest.plist';
/** Apple's "This device isn't eligible for the requested build" (ios/imagemounter/tss.go). */
const NOT_ELIGIBLE = 'unexpected status in response 94';
const PRODUCTION_FLAGS = '<key>EPRO</key><true/><key>ESEC</key><true/>';

function mount(goIos: GoIos, path: string | undefined, signal: AbortSignal): Promise<unknown> {
  const args = path === undefined ? ['image', 'auto'] : ['image', 'mount', `--path=${path}`];
  return goIos.run(args, { timeoutMs: IMAGE_MS, success: 'success mounting image', signal });
}

/**
 * Apple's manifests give the flags of a production phone as rules. go-ios 1.2.0 reads only literal ones, so Apple
 * refuses to sign for any phone that has not had this image before (its CHANGELOG.md, 1.2.1). A copy spells them out.
 */
async function mountWithLiteralFlags(goIos: GoIos, image: string, signal: AbortSignal): Promise<void> {
  const copy = await mkdtemp(join(goIos.folder, 'image-'));
  try {
    await cp(image, copy, { recursive: true, dereference: true, filter: (file) => basename(file) !== MANIFEST });
    const manifest = await readFile(join(image, MANIFEST), 'utf8');
    await writeFile(join(copy, MANIFEST), manifest.replaceAll('<key>Trusted</key>', `${PRODUCTION_FLAGS}$&`));
    await mount(goIos, copy, signal);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

/** Mounts the developer disk image unless one is mounted. Without a path, go-ios downloads one and keeps it. */
export async function mountDiskImage(goIos: GoIos, path: string | undefined, signal: AbortSignal): Promise<void> {
  try {
    await mount(goIos, path, signal);
  } catch (error) {
    const image = error instanceof GoIosError && error.message.includes(NOT_ELIGIBLE) && error.image;
    if (!image) throw error;
    await mountWithLiteralFlags(goIos, resolve(goIos.folder, image), signal);
  }
  // Before 1.3.0, go-ios reports success without reading the phone's answer.
  await goIos.run(['image', 'list'], { success: 'image signature', signal }).catch((error: unknown) => {
    throw new GoIosError('the phone did not take it', { cause: error });
  });
}
