import type { Android } from '../../android.js';
import { ROTATIONS } from '../../hardware.js';
import { SERVER_PACKAGE } from '../../uiautomator2/runner.js';
import { Failure, readArguments, subcommands, type Command } from '../command.js';

/** `stay_on_while_plugged_in` is a mask of the chargers that keep the screen on. */
const CHARGERS: Partial<Record<string, string>> = { false: '0', ac: '1', usb: '2', wireless: '4', true: '7' };

const DEFAULT_SETTINGS = {
  'system/accelerometer_rotation': '1',
  'system/user_rotation': '0',
  'system/font_scale': '1.0',
  'system/screen_off_timeout': '30000',
  'global/adb_enabled': '1',
  'global/airplane_mode_on': '0',
  'global/wifi_on': '1',
  'global/mobile_data': '1',
  'global/stay_on_while_plugged_in': '0',
  'global/window_animation_scale': '1.0',
  'global/transition_animation_scale': '1.0',
  'secure/default_input_method': 'com.android.inputmethod.latin/.LatinIME',
  'secure/location_mode': '3',
};

function allSettings({ phone, stored }: Android): Map<string, string> {
  return new Map([...Object.entries(DEFAULT_SETTINGS), ['global/device_name', phone.spec.name], ...stored.settings]);
}

export function setting(android: Android, name: string): string | undefined {
  return allSettings(android).get(name);
}

function putSetting(android: Android, name: string, value: string | undefined): void {
  const { phone, stored } = android;
  if (value === undefined) stored.settings.delete(name);
  else stored.settings.set(name, value);
  const number = (key: string): number => Number(setting(android, key));
  if (name === 'system/font_scale' && number(name) > 0) phone.preferences.textScale = number(name);
  if (name === 'global/stay_on_while_plugged_in') phone.device.set('stayAwake', number(name) > 0);
  if (name.endsWith('_rotation')) {
    // With the sensor in charge, the phone stands upright in its rack.
    const wanted = ROTATIONS[number('system/accelerometer_rotation') ? 0 : number('system/user_rotation')];
    if (wanted) phone.rotate(wanted);
  }
  phone.timeline.changed();
}

/** Writing these settings directly moves no radio. */
function switchRadio(android: Android, name: string, action: string | undefined): void {
  if (action !== 'enable' && action !== 'disable') throw new Failure('Expected enable or disable', 255);
  putSetting(android, `global/${name}`, action === 'enable' ? '1' : '0');
  const on = (key: string): boolean => setting(android, `global/${key}`) === '1';
  const connected = !on('airplane_mode_on') && (on('wifi_on') || on('mobile_data'));
  android.phone.device.set('network', connected ? 'normal' : 'offline');
}

export const settings: Command = ({ android, args }) => {
  const [verb, namespace = '', key, value] = args[0] === '--user' ? args.slice(2) : args;
  if (!['system', 'secure', 'global'].includes(namespace)) throw new Failure(`Invalid namespace '${namespace}'`, 255);
  const name = `${namespace}/${key}`;
  if (verb === 'list') {
    const own = [...allSettings(android)].filter(([other]) => other.startsWith(`${namespace}/`));
    return own.map(([other, text]) => `${other.slice(namespace.length + 1)}=${text}`).sort();
  }
  if (verb === 'get' && key) return [setting(android, name) ?? 'null'];
  if (verb === 'put' && value !== undefined) return putSetting(android, name, value);
  if (verb !== 'delete' || !key) throw new Failure('Bad arguments', 255);
  putSetting(android, name, undefined);
  return ['Deleted 1 rows'];
};

export const svc = subcommands({
  wifi: ({ android, args }) => switchRadio(android, 'wifi_on', args[0]),
  data: ({ android, args }) => switchRadio(android, 'mobile_data', args[0]),
  power: subcommands({
    stayon: ({ android, args: [charger = ''] }) => {
      if (!Object.hasOwn(CHARGERS, charger)) throw new Failure('usage: svc power stayon [true|false|usb|ac|wireless]');
      if (charger !== 'false') android.screenOn = true;
      putSetting(android, 'global/stay_on_while_plugged_in', CHARGERS[charger]);
    },
  }),
});

export const connectivity = subcommands({
  'airplane-mode': ({ android, args: [action] }) => {
    if (action) return switchRadio(android, 'airplane_mode_on', action);
    return [setting(android, 'global/airplane_mode_on') === '1' ? 'enabled' : 'disabled'];
  },
});

export const locale = subcommands({
  'set-app-locales': ({ android: { phone, packages }, args }) => {
    const { values, words } = readArguments(args, ['--user', '--locales']);
    const [id = ''] = words;
    if (!packages.find(id)) return [`Unknown package ${id} for userId 0`];
    const locales = values.get('--locales') ?? '';
    phone.device.store(id, 'locales', locales);
    phone.device.store(id, 'language', locales.replace(/[-,].*/, ''));
    // A change of configuration starts the activity afresh.
    const shown = phone.front?.app.id === id ? phone.front.app : undefined;
    phone.terminate(id);
    if (shown) phone.launch(shown);
    return [];
  },
  'get-app-locales': ({ android, args: [id = ''] }) => [
    `Locales for ${id} for user 0 are [${android.phone.device.stored(id, 'locales') ?? ''}]`,
  ],
});

export const getprop: Command = ({ android, args: [name, fallback = ''] }) => {
  const { model, systemVersion } = android.phone.spec.hardware;
  const properties = Object.entries({
    'persist.sys.locale': 'en-US',
    'persist.sys.timezone': 'UTC',
    'ro.build.characteristics': 'default',
    'ro.build.fingerprint': `tapyard/virtual/virtual:${systemVersion}/VIRTUAL/1:user/release-keys`,
    'ro.build.id': 'VIRTUAL',
    'ro.build.type': 'user',
    'ro.build.version.release': systemVersion,
    'ro.build.version.sdk': String(android.apiLevel),
    'ro.product.brand': 'tapyard',
    'ro.product.cpu.abi': 'arm64-v8a',
    'ro.product.cpu.abilist': 'arm64-v8a',
    'ro.product.device': 'virtual',
    'ro.product.locale': 'en-US',
    'ro.product.manufacturer': 'Tapyard',
    'ro.product.model': model,
    'ro.product.name': 'virtual',
    'ro.serialno': android.serial,
    'ro.sf.lcd_density': String(android.density),
    'ro.tapyard.virtual': '1',
    'sys.boot_completed': '1',
  });
  if (name === undefined) return properties.map(([key, value]) => `[${key}]: [${value}]`);
  return [new Map(properties).get(name) ?? fallback];
};

export const pidof: Command = ({ android: { phone, runner }, args }) => {
  const pids = readArguments(args).words.flatMap(
    (id) => (id === SERVER_PACKAGE ? runner : phone.running(id))?.pid ?? [],
  );
  return pids.length > 0 ? [pids.join(' ')] : 1;
};
