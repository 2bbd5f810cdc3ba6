import { join } from 'node:path';
import type { Entry } from 'yauzl';
import { LIMITS } from '#contract';
import { inScratchFolder } from '../scratch-folder.js';
import { BadBuild, quoted, sizeOf, Zip } from '../zip.js';
import { type Apk, readApk } from './apk.js';
import { otherVariants, TABLE_OF_CONTENTS } from './bundletool.js';

const APP_BUNDLE = 'BundleConfig.pb';
const EXPANSION_FILE = /^Android\/obb\//;
const ALL_SPLITS = 'Give the base with all its splits, or a universal APK.';

/** What is installed together: one whole APK, or a base and its splits. */
export interface ApkSet {
  base: Apk;
  parts: { file: string; apk: Apk }[];
}

function setOf(parts: ApkSet['parts']): ApkSet {
  const apks = parts.map(({ apk }) => apk);
  if (apks.length === 0) throw new BadBuild('it holds no app');
  const [base, second] = apks.filter(({ split }) => split === undefined);
  if (!base) throw new BadBuild('it is only a part of a split app', ALL_SPLITS);
  if (second) throw new BadBuild('it holds several whole APKs', 'Give one of them, or one base with its splits.');
  if (base.needsSplits && apks.length === 1) throw new BadBuild('it is only the base of a split app', ALL_SPLITS);
  const stranger = apks.find(({ app, versionCode }) => app !== base.app || versionCode !== base.versionCode);
  if (stranger)
    throw new BadBuild(`its split ${quoted(stranger.split ?? '')} is of another app or version`, ALL_SPLITS);
  if (new Set(apks.map(({ split }) => split)).size < apks.length) {
    throw new BadBuild('it holds one split twice', 'Give each once.');
  }
  return { base, parts };
}

/** The files of an archive that may be its APKs. */
async function candidatesIn(zip: Zip): Promise<Entry[]> {
  if (zip.only((name) => name === APP_BUNDLE)) {
    throw new BadBuild('it is an app bundle (.aab)', 'Make APKs of it with bundletool build-apks, and give those.');
  }
  if (zip.entries.some(({ fileName }) => EXPANSION_FILE.test(fileName))) {
    throw new BadBuild('it has expansion files (.obb), which are not installed', 'Give a build that needs none.');
  }
  const table = zip.only((name) => name === TABLE_OF_CONTENTS);
  const others = table && otherVariants(await zip.read(table));
  const entries = zip.entries.filter(({ fileName }) => !others?.has(fileName));
  if (entries.length > LIMITS.apksPerBuild) {
    throw new BadBuild(`it is no app itself, and holds more than ${LIMITS.apksPerBuild} files`);
  }
  const zips: Entry[] = [];
  for (const entry of entries) if (await zip.holdsZip(entry)) zips.push(entry);
  if (sizeOf(zips) > LIMITS.uploadBytes) throw new BadBuild(`its APKs are over ${LIMITS.uploadBytes / 2 ** 30} GiB`);
  return zips;
}

/** The APKs of an Android build. Those of an archive are on disk for the length of `use`. */
export function withApks<Result>(build: string, use: (set: ApkSet) => Promise<Result> | Result): Promise<Result> {
  return Zip.with(build, async (zip) => {
    const whole = await readApk(zip);
    if (whole) return use(setOf([{ file: build, apk: whole }]));
    const entries = await candidatesIn(zip);
    return inScratchFolder(async (folder) => {
      const parts: ApkSet['parts'] = [];
      for (const [index, entry] of entries.entries()) {
        const file = join(folder, `${index}.apk`);
        await zip.extract(entry, file);
        const apk = await Zip.with(file, readApk);
        if (apk) parts.push({ file, apk });
      }
      return use(setOf(parts));
    });
  });
}
