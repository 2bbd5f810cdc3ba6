import { z } from 'zod';
import { platformSchema } from './device.js';
import { nameSchema } from './fields.js';
import { sha256Schema } from './reference.js';

/** What is written like this is an app's id, and not its name. */
export const APP_ID = /^[\w-]+(\.[\w-]+)+$/;

/** What a build says of itself. */
export const buildFactsSchema = z.object({
  platform: platformSchema,
  format: z.enum(['apk', 'split-apks', 'ipa', 'simulator-app']),
  /** Its package name or bundle id. */
  app: nameSchema,
  /** Such as "1.4.0 (212)". */
  version: nameSchema.optional(),
  /** The oldest iOS that runs it. */
  minOs: nameSchema.optional(),
  /** The oldest Android API level that runs it. */
  minApiLevel: z.int().optional(),
  /** The processors that its Android native code is for. Absent if it has none. */
  abis: z.array(nameSchema).max(20).optional(),
  /** An IPA's provisioning profile. Without `udids` it serves any phone; the App Store's lists none. */
  profile: z.object({ expiresAt: z.iso.datetime(), udids: z.array(nameSchema).max(10_000).optional() }).optional(),
});
export type BuildFacts = z.infer<typeof buildFactsSchema>;

/** A build that a project keeps on the farm, known by its hash. */
export const buildSchema = buildFactsSchema.extend({ sha256: sha256Schema, bytes: z.int() });
export type Build = z.infer<typeof buildSchema>;

/** A build as a run names it. */
export const runBuildSchema = buildSchema
  .pick({ sha256: true, bytes: true, platform: true, format: true, app: true, version: true })
  .extend({
    /** The phones that would have done, but cannot take it. */
    leftOut: z.array(z.object({ deviceId: z.string(), reason: z.string() })),
  });
export type RunBuild = z.infer<typeof runBuildSchema>;

/** What a device that can install builds tells, so that they are checked before it is leased. */
export const installTargetSchema = z.object({
  udid: nameSchema.optional(),
  apiLevel: z.int32().optional(),
  abis: z.array(nameSchema).max(20).optional(),
});
export type InstallTarget = z.infer<typeof installTargetSchema>;

/** Whether no phone would take the build, or another might. */
export const installRefusalSchema = z.enum(['any_phone', 'this_phone']);
export type InstallRefusal = z.infer<typeof installRefusalSchema>;

const FORMAT_NAMES: Record<BuildFacts['format'], string> = {
  apk: 'APK',
  'split-apks': 'split APKs',
  ipa: 'IPA',
  'simulator-app': 'simulator app',
};

/** Such as "com.example.app 1.4.0 (212), APK 3f9a0c21be77". */
export function describeBuild({ app, version, format, sha256 }: Omit<RunBuild, 'leftOut'>): string {
  return `${[app, version].filter(Boolean).join(' ')}, ${FORMAT_NAMES[format]} ${sha256.slice(0, 12)}`;
}
