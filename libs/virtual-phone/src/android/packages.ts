import { randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Android } from './android.js';
import { KEYBOARD_APP, PERMISSION_APP, SYSTEM_UI } from './hardware.js';

/** What the package manager knows of a package. */
export interface Package {
  id: string;
  system: boolean;
  versionCode: number;
  versionName?: string;
  /** The class that the launcher starts. */
  activity?: string;
  permissions: string[];
  instrumentation?: { name: string; targetPackage: string };
  path: string;
}

/** The part of adbkit-apkreader's result that is used. It ships no types. */
interface Manifest {
  package: string;
  split?: string;
  versionCode?: number;
  versionName?: string;
  usesSdk: { minSdkVersion?: number } | null;
  usesPermissions: { name: string }[];
  instrumentation: Package['instrumentation'] | null;
  application: { label?: string; testOnly?: boolean; launcherActivities: { name: string }[] };
}

interface ApkReader {
  open(apk: Buffer): Promise<{ readManifest(): Promise<Manifest> }>;
}

/** Its message is what stands between the brackets of `Failure [...]`. */
export class InstallFailure extends Error {}

/** Android's runtime permissions, and the model's names for them. */
export const RUNTIME_PERMISSIONS = new Map(
  Object.entries({
    ACCESS_FINE_LOCATION: 'location',
    ACCESS_COARSE_LOCATION: 'location',
    CAMERA: 'camera',
    RECORD_AUDIO: 'microphone',
    POST_NOTIFICATIONS: 'notifications',
    READ_CONTACTS: 'contacts',
    READ_CALENDAR: 'calendar',
    READ_MEDIA_IMAGES: 'photos',
  }).map(([name, plain]) => [`android.permission.${name}`, plain]),
);

const SAMPLE_PERMISSIONS = [
  'INTERNET',
  'ACCESS_FINE_LOCATION',
  'ACCESS_COARSE_LOCATION',
  'CAMERA',
  'POST_NOTIFICATIONS',
];

async function readManifest(apk: Buffer): Promise<Manifest> {
  const reader = createRequire(import.meta.url)('@devicefarmer/adbkit-apkreader') as ApkReader;
  try {
    return await (await reader.open(apk)).readManifest();
  } catch {
    const path = '/data/app/vmdl1.tmp/base.apk';
    throw new InstallFailure(
      `INSTALL_PARSE_FAILED_NOT_APK: Failed to parse ${path}: Failed to load asset path ${path}`,
    );
  }
}

/** `PKG/.Short` when the class lies in the package, as `ComponentName.flattenToShortString` writes it. */
export function shortComponent(id: string, className: string): string {
  return `${id}/${className.startsWith(`${id}.`) ? className.slice(id.length) : className}`;
}

export function fullClass(id: string, className: string): string {
  return className.startsWith('.') ? id + className : className;
}

export class Packages {
  private readonly fromApks = new Map<string, Package>();

  constructor(private readonly android: Android) {}

  get all(): Package[] {
    const { device, spec } = this.android.phone;
    const { homeAppId } = spec.hardware;
    const platform = ['android', 'com.android.shell', SYSTEM_UI, KEYBOARD_APP, PERMISSION_APP];
    return [
      ...platform.map((id) => this.ofSystem(id)),
      this.ofSystem(homeAppId, `${homeAppId}.Launcher`),
      ...device.apps.map(({ id, version }) => this.fromApks.get(id) ?? this.builtIn(id, version)),
    ];
  }

  find(id: string | undefined): Package | undefined {
    return this.all.find((other) => other.id === id);
  }

  uidOf(id: string): number {
    return 10_100 + this.all.findIndex((other) => other.id === id);
  }

  /** Installs one APK, or a base with its splits. `flags` are those of `pm install`. */
  async install(apks: Buffer[], flags: Set<string>): Promise<void> {
    const { android } = this;
    const parts = await Promise.all(apks.map(async (apk) => ({ apk, manifest: await readManifest(apk) })));
    const base = parts.find(({ manifest }) => !manifest.split);
    if (!base) throw new InstallFailure('INSTALL_FAILED_INVALID_APK: Full install must include a base package');
    const { manifest } = base;
    const { package: id, versionCode = 0, versionName, application } = manifest;
    const stranger = parts.find((part) => part.manifest.package !== id)?.manifest.package;
    if (stranger) throw new InstallFailure(`INSTALL_FAILED_INVALID_APK: package ${stranger} inconsistent with ${id}`);
    this.checkAllowed(manifest, flags);

    const launcher = application.launcherActivities[0]?.name;
    const permissions = manifest.usesPermissions.map(({ name }) => name);
    const path = `/data/app/~~virtual==/${id}-${randomBytes(16).toString('base64url')}==/base.apk`;
    android.files.writeAsSystem(path, base.apk);
    const replaced = this.fromApks.get(id);
    if (replaced) android.files.removeAsSystem(replaced.path);
    this.fromApks.set(id, {
      id,
      system: false,
      versionCode,
      versionName,
      activity: launcher && fullClass(id, launcher),
      permissions,
      instrumentation: manifest.instrumentation ?? undefined,
      path,
    });
    // A label is nearly always a reference into the APK's resources, which are not read.
    const name = application.label?.startsWith('resourceId:') ? undefined : application.label;
    android.forceStop(id);
    android.phone.device.install({ id, name: name ?? id.replace(/.*\./, ''), version: versionName, hidden: !launcher });
    for (const permission of flags.has('-g') ? permissions : []) {
      const plain = RUNTIME_PERMISSIONS.get(permission);
      if (plain) android.phone.device.setPermission(id, plain, true);
    }
  }

  uninstall({ id, path }: Package): void {
    this.android.forceStop(id);
    this.android.files.removeAsSystem(path);
    this.fromApks.delete(id);
    this.android.phone.device.uninstall(id);
  }

  /** After the model has been reset: puts `ids` back into it, and forgets every other APK. */
  keepOnly(ids: string[]): void {
    for (const known of this.fromApks.values()) {
      const { id, path, versionName: version } = known;
      if (ids.includes(id)) {
        this.android.phone.device.install({ id, name: id, version, hidden: true });
      } else {
        this.android.files.removeAsSystem(path);
        this.fromApks.delete(id);
      }
    }
  }

  private checkAllowed({ package: id, versionCode = 0, usesSdk, application }: Manifest, flags: Set<string>): void {
    const { apiLevel, quirks } = this.android;
    const needed = usesSdk?.minSdkVersion ?? 1;
    const present = this.find(id)?.versionCode ?? 0;
    if (quirks.current.installsRefused) {
      throw new InstallFailure('INSTALL_FAILED_USER_RESTRICTED: Install canceled by user');
    }
    if (needed > apiLevel) {
      throw new InstallFailure(
        `INSTALL_FAILED_OLDER_SDK: Requires newer sdk version #${needed} (current version is #${apiLevel})`,
      );
    }
    if (application.testOnly && !flags.has('-t')) {
      throw new InstallFailure('INSTALL_FAILED_TEST_ONLY: Failed to install test-only apk. Did you forget to add -t?');
    }
    if (versionCode < present && !flags.has('-d')) {
      throw new InstallFailure(
        `INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected: Update version code ${versionCode} is older than current ${present}`,
      );
    }
  }

  private ofSystem(id: string, activity?: string): Package {
    const { apiLevel, phone } = this.android;
    const version = { versionCode: apiLevel, versionName: phone.spec.hardware.systemVersion };
    return { id, system: true, ...version, activity, permissions: [], path: `/system/priv-app/${id}/${id}.apk` };
  }

  private builtIn(id: string, versionName = '1.0'): Package {
    if (id === this.android.phone.spec.hardware.settingsAppId) return this.ofSystem(id, `${id}.Settings`);
    return {
      id,
      system: false,
      versionCode: 1,
      versionName,
      activity: `${id}.MainActivity`,
      permissions: SAMPLE_PERMISSIONS.map((name) => `android.permission.${name}`),
      path: `/data/app/~~virtual==/${id}-1==/base.apk`,
    };
  }
}
