export interface PermissionState {
  name: string;
  granted: boolean;
  /** As `pm set-permission-flags` spells them. */
  flags: string[];
}

export const CHOICE_FLAGS = ['user-set', 'user-fixed'];

/** LeakCanary gives a debug build a second icon, which opens its own list of leaks. */
const LEAK_LIST = /\/(com\.squareup\.)?leakcanary\./;

/** Reads `cmd package query-activities --brief`: each app's first activity, as `am start -n` takes it. */
export function parseActivities(text: string): Map<string, string> {
  const activities = new Map<string, string>();
  for (const [, component = '', app = ''] of text.matchAll(/^ *(([\w.]+)\/\S+)\r?$/gm)) {
    if (!activities.has(app) && !LEAK_LIST.test(component)) activities.set(app, component);
  }
  return activities;
}

/** Reads `dumpsys package APP`. Undefined when the app does not ask for the permission. */
export function parsePermission(dump: string, name: string): PermissionState | undefined {
  const lines = dump.split('\n').map((line) => line.trim());
  const mentions = lines.filter((line) => line === name || line.startsWith(`${name}:`));
  if (mentions.length === 0) return undefined;
  // Before Android 10, a permission that was never asked for has no line on its state.
  const state = mentions.find((line) => line.includes('granted=')) ?? '';
  const flags = state
    .toLowerCase()
    .replaceAll('_', '-')
    .split(/[\s|[\]]/);
  return { name, granted: state.includes('granted=true'), flags: CHOICE_FLAGS.filter((flag) => flags.includes(flag)) };
}
