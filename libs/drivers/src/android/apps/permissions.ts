import { type Permission, ToolError } from '#contract';
import { refusal } from '../adb/shell.js';
import { CHOICE_FLAGS, parsePermission, type PermissionState } from '../output/packages.js';
import type { System } from '../system.js';
import { checkAppId, checkInstalled, isInstalled } from './packages.js';

function namesFor(permission: Permission, api: number): string[] {
  const names = {
    camera: ['CAMERA'],
    microphone: ['RECORD_AUDIO'],
    location: ['ACCESS_COARSE_LOCATION', 'ACCESS_FINE_LOCATION'],
    contacts: ['READ_CONTACTS', 'WRITE_CONTACTS'],
    calendar: ['READ_CALENDAR', 'WRITE_CALENDAR'],
    photos: ['READ_EXTERNAL_STORAGE', ...(api >= 33 ? ['READ_MEDIA_IMAGES', 'READ_MEDIA_VIDEO'] : [])],
    notifications: api >= 33 ? ['POST_NOTIFICATIONS'] : [],
  };
  return names[permission].map((name) => `android.permission.${name}`);
}

/** Each of Android's permissions that belongs to `permission` and that the app asks for. */
export async function permissionStates(system: System, id: string, permission: Permission): Promise<PermissionState[]> {
  const dump = await system.shell.read('dumpsys', 'package', checkAppId(id));
  return namesFor(permission, system.api).flatMap((name) => parsePermission(dump, name) ?? []);
}

async function putState({ shell }: System, id: string, { name, granted, flags }: PermissionState): Promise<void> {
  await shell.act('pm', granted ? 'grant' : 'revoke', id, name);
  const changes = [
    { verb: 'clear-permission-flags', which: CHOICE_FLAGS.filter((flag) => !flags.includes(flag)) },
    { verb: 'set-permission-flags', which: flags },
  ];
  for (const { verb, which } of changes.filter((change) => change.which.length > 0)) {
    const { code, text } = await shell.run([['pm', verb, id, name, ...which]], { acts: true });
    // An older Android has no such command. An app that was denied may then ask again.
    if (code !== 0 && !/unknown command/i.test(text)) throw refusal(text);
  }
}

export async function setPermission(
  system: System,
  id: string,
  permission: Permission,
  state: 'grant' | 'deny' | 'reset',
): Promise<void> {
  if (permission === 'notifications')
    system.needs(33, 13, 'The permission to notify', "Use the app's page in Settings.");
  await checkInstalled(system.shell, id);
  const states = await permissionStates(system, id, permission);
  if (states.length === 0) {
    throw new ToolError('not_actionable', `no_action: The manifest of ${id} asks for no ${permission} permission.`);
  }
  const flags = state === 'deny' ? CHOICE_FLAGS : [];
  for (const { name } of states) await putState(system, id, { name, granted: state === 'grant', flags });
}

export async function restorePermission(system: System, id: string, saved: PermissionState[]): Promise<void> {
  if (!(await isInstalled(system.shell, id))) return;
  // The app may have been replaced by a build that asks for less.
  const dump = await system.shell.read('dumpsys', 'package', id);
  for (const state of saved.filter(({ name }) => parsePermission(dump, name))) await putState(system, id, state);
}
