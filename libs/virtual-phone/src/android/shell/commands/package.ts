import type { Android } from '../../android.js';
import { STORAGE_BYTES } from '../../files.js';
import { InstallFailure, RUNTIME_PERMISSIONS, shortComponent, type Package } from '../../packages.js';
import {
  Failure,
  readArguments,
  subcommands,
  thrown,
  type Arguments,
  type Command,
  type Invocation,
} from '../command.js';
import { readIntent, resolveIntent } from './activity.js';

let lastSession = 1_000_000;

function read(args: string[]): Arguments {
  return readArguments(args, ['-S', '-i', '--user', '--install-location', '--install-reason', '--abi']);
}

/** From a file, or `-S` bytes of the input. */
async function apkOf({ android, stdin }: Invocation, { values }: Arguments, path: string | undefined): Promise<Buffer> {
  if (path !== undefined && path !== '-') {
    const apk = android.files.find(path);
    if (!apk)
      throw new Failure(`Error: Unable to open file: ${path}\nConsider using a file under /data/local/tmp/`, 255);
    return apk;
  }
  const size = Number(values.get('-S'));
  if (!(size > 0)) throw new Failure('Error: must either specify a package size or an APK file', 255);
  if (size > STORAGE_BYTES) throw new Failure('Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]');
  return stdin.upTo(size);
}

/** A failure is printed on the standard output. */
async function commit({ android, out }: Invocation, apks: Buffer[], flags: Set<string>): Promise<number> {
  try {
    await android.packages.install(apks, flags);
    out('Success\n');
    return 0;
  } catch (error) {
    if (!(error instanceof InstallFailure)) throw error;
    out(`Failure [${error.message}]\n`);
    return 1;
  }
}

function sessionOf({ stored }: Android, name: string, id = ''): { flags: Set<string>; apks: Map<string, Buffer> } {
  const session = stored.installSessions.get(id);
  if (!session) throw thrown(name, `SecurityException: Caller has no access to session ${id}`);
  if (name !== 'install-write') stored.installSessions.delete(id);
  return session;
}

const installing: Record<string, Command> = {
  install: async (call) => {
    const given = read(call.args);
    return commit(call, [await apkOf(call, given, given.words[0])], given.flags);
  },
  'install-create': ({ android, args }) => {
    android.stored.installSessions.set(String(++lastSession), { flags: read(args).flags, apks: new Map() });
    return [`Success: created install session [${lastSession}]`];
  },
  'install-write': async (call) => {
    const given = read(call.args);
    const [id, name = 'base.apk', path] = given.words;
    const { apks } = sessionOf(call.android, 'install-write', id);
    const apk = await apkOf(call, given, path);
    apks.set(name, apk);
    return [`Success: streamed ${apk.length} bytes`];
  },
  'install-commit': (call) => {
    const { apks, flags } = sessionOf(call.android, 'install-commit', call.args[0]);
    return commit(call, [...apks.values()], flags);
  },
  'install-abandon': ({ android, args }) => {
    sessionOf(android, 'install-abandon', args[0]);
    return ['Success'];
  },
};

const listPackages: Command = ({ android: { packages }, args }) => {
  const { flags, words } = read(args);
  return packages.all
    .filter(({ id, system }) => id.includes(words[0] ?? '') && !flags.has(system ? '-3' : '-s') && !flags.has('-d'))
    .map(({ id, path, versionCode }) => {
      const version = flags.has('--show-versioncode') ? ` versionCode:${versionCode}` : '';
      const uid = flags.has('-U') ? ` uid:${packages.uidOf(id)}` : '';
      return `package:${flags.has('-f') ? `${path}=` : ''}${id}${version}${uid}`;
    });
};

const listInstrumentation: Command = ({ android }) =>
  android.packages.all.flatMap(({ id, instrumentation: test }) =>
    test ? [`instrumentation:${id}/${test.name} (target=${test.targetPackage})`] : [],
  );

function activityLines({ id, activity = '' }: Package, args: string[]): string[] {
  const match = 'priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false';
  if (args.includes('--components')) return [shortComponent(id, activity)];
  if (args.includes('--brief')) return [match, shortComponent(id, activity)];
  return [match, 'ActivityInfo:', `  name=${activity}`, `  packageName=${id}`, '  enabled=true exported=true'];
}

const queryActivities: Command = ({ android, args }) => {
  const found = resolveIntent(android, readIntent(args));
  if (found.length === 0) return ['No activities found'];
  if (args.includes('--components')) return found.flatMap((one) => activityLines(one, args));
  const entries = found.flatMap((one, index) => [
    `  Activity #${index}:`,
    ...activityLines(one, args).map((line) => `    ${line}`),
  ]);
  return [`${found.length} activities found:`, ...entries];
};

/** The app and the model's name for the permission, which the app must have declared. */
function permissionOf({ android, args }: Invocation, name: string): [id: string, permission: string] {
  const [id = '', permission = ''] = read(args).words;
  const owner = android.packages.find(id);
  const plain = RUNTIME_PERMISSIONS.get(permission);
  if (!owner) throw thrown(name, `IllegalArgumentException: Unknown package: ${id}`);
  if (!permission.startsWith('android.permission.')) {
    throw thrown(name, `IllegalArgumentException: Unknown permission: ${permission}`);
  }
  if (!owner.permissions.includes(permission)) {
    throw thrown(name, `SecurityException: Package ${id} has not requested permission ${permission}`);
  }
  if (!plain) throw thrown(name, `SecurityException: Permission ${permission} is not a changeable permission type`);
  return [id, plain];
}

export const pm = subcommands({
  ...installing,
  list: subcommands({ packages: listPackages, instrumentation: listInstrumentation }),
  path: ({ android, args }) => {
    const found = android.packages.find(read(args).words[0]);
    return found ? [`package:${found.path}`] : 1;
  },
  'resolve-activity': ({ android, args }) => {
    const [found] = resolveIntent(android, readIntent(args));
    return found ? activityLines(found, args) : ['No activity found'];
  },
  'query-activities': queryActivities,
  uninstall: ({ android, args, out }) => {
    const found = android.packages.find(read(args).words[0]);
    const removable = found && !found.system;
    if (removable) android.packages.uninstall(found);
    out(removable ? 'Success\n' : 'Failure [DELETE_FAILED_INTERNAL_ERROR]\n');
    return removable ? 0 : 1;
  },
  clear: ({ android, args }) => {
    const found = android.packages.find(read(args).words[0]);
    if (!found) throw new Failure('Failed');
    android.forceStop(found.id);
    android.phone.device.clearApp(found.id);
    return ['Success'];
  },
  grant: (call) => call.android.phone.device.setPermission(...permissionOf(call, 'grant'), true),
  // Taking a permission away ends the app's process.
  revoke: (call) => {
    const { phone } = call.android;
    const [id, permission] = permissionOf(call, 'revoke');
    if (phone.device.permission(id, permission)) phone.terminate(id);
    phone.device.setPermission(id, permission, false);
  },
  'set-permission-flags': (call) => void permissionOf(call, 'set-permission-flags'),
  'clear-permission-flags': (call) => {
    const { device } = call.android.phone;
    const [id, permission] = permissionOf(call, 'clear-permission-flags');
    if (device.permission(id, permission) === false) device.setPermission(id, permission, undefined);
  },
});
