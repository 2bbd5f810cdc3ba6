import { BadBuild, type Zip } from '../zip.js';
import { type Attributes, topElements } from './binary-xml.js';

export const MANIFEST = 'AndroidManifest.xml';
const PACKAGE_NAME = /^[A-Za-z][\w.]*$/;
const NATIVE_CODE = /^lib\/([\w-]{1,20})\/[^/]+\.so$/;

export interface Apk {
  app: string;
  /** Absent for a whole app, and for the base of a split one. */
  split?: string;
  /** It is a base that Android refuses to install alone. */
  needsSplits: boolean;
  versionName?: string;
  versionCode?: number;
  minApiLevel?: number;
  abis: string[];
}

function elementsOf(manifest: Buffer): Map<string, Attributes> {
  try {
    return topElements(manifest, ['manifest', 'uses-sdk', 'application']);
  } catch (error) {
    throw error instanceof RangeError ? new BadBuild(`its ${MANIFEST} is damaged`) : error;
  }
}

/** Nothing if the zip is no APK. */
export async function readApk(zip: Zip): Promise<Apk | undefined> {
  const manifest = zip.only((name) => name === MANIFEST);
  if (!manifest) return undefined;
  const elements = elementsOf(await zip.read(manifest));
  const textOf = (name: string): string | undefined => {
    const value = elements.get('manifest')?.get(name);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const numberOf = (element: string, name: string): number | undefined => {
    const value = elements.get(element)?.get(name);
    return typeof value === 'number' ? value : undefined;
  };

  const app = textOf('package');
  if (!app || !PACKAGE_NAME.test(app)) throw new BadBuild(`its ${MANIFEST} names no app`);
  return {
    app,
    split: textOf('split'),
    needsSplits: Boolean(textOf('android:requiredSplitTypes') ?? numberOf('application', 'android:isSplitRequired')),
    versionName: textOf('android:versionName'),
    versionCode: numberOf('manifest', 'android:versionCode'),
    minApiLevel: numberOf('uses-sdk', 'android:minSdkVersion'),
    abis: [...new Set(zip.entries.flatMap(({ fileName }) => NATIVE_CODE.exec(fileName)?.[1] ?? []))],
  };
}
