// Linux shows what is plugged in even when neither usbmuxd nor adb is there to say so.
import { accessSync, constants, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failure, type Finding, ok } from './finding.js';

/** The class, subclass and protocol by which adb knows a phone's interface. */
const ADB_INTERFACE = 'ff 42 01';
/** The vendor and the products that usbmuxd's own udev rule matches. */
const IPHONE = /^05ac 12[9a][\da-f]$/;

export interface UsbPhones {
  hasIphone: boolean;
  android: { name: string; vendor: string; isOpenToUs: boolean }[];
}

function attributes(folder: string, ...names: string[]): string[] {
  return names
    .map((name) => join(folder, name))
    .map((file) => (existsSync(file) ? readFileSync(file, 'utf8').trim() : ''));
}

function isOpenToUs(node: string): boolean {
  try {
    accessSync(node, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function usbPhones(root = process.env.TAPYARD_USB_ROOT || '/'): UsbPhones {
  const bus = join(root, 'sys', 'bus', 'usb', 'devices');
  const found: UsbPhones = { hasIphone: false, android: [] };
  for (const entry of existsSync(bus) ? readdirSync(bus) : []) {
    const folder = join(bus, entry);
    found.hasIphone ||= IPHONE.test(attributes(folder, 'idVendor', 'idProduct').join(' '));
    const kind = attributes(folder, 'bInterfaceClass', 'bInterfaceSubClass', 'bInterfaceProtocol').join(' ');
    if (kind !== ADB_INTERFACE) continue;

    // An interface is named for its device: 1-2:1.0 belongs to 1-2.
    const device = join(bus, entry.replace(/:.*/, ''));
    const [name = '', vendor = '', ...numbers] = attributes(device, 'product', 'idVendor', 'busnum', 'devnum');
    const node = join(root, 'dev', 'bus', 'usb', ...numbers.map((number) => number.padStart(3, '0')));
    found.android.push({ name: name || 'An Android phone', vendor, isOpenToUs: isOpenToUs(node) });
  }
  return found;
}

function udevRemedy(vendor: string): string {
  const rule = `SUBSYSTEM=="usb", ATTR{idVendor}=="${vendor}", MODE="0660", GROUP="plugdev"`;
  return `Put the line ${rule} in /etc/udev/rules.d/51-android.rules, join the group plugdev, log in again, run \`adb kill-server\`, and replug the phone.`;
}

export function checkUdev({ android }: UsbPhones): Finding[] {
  return android.map(({ name, vendor, isOpenToUs }) =>
    isOpenToUs
      ? ok('udev', `${name} may be opened by this user`)
      : failure('udev', `${name} may not be opened by this user.`, udevRemedy(vendor)),
  );
}
