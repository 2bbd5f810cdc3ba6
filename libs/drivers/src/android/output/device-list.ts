/** One line of `adb devices -l`. */
export interface ListedDevice {
  serial: string;
  state: string;
  transportId: string;
}

const STATES =
  'device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|rescue|sideload|host|detached|unknown';
/** A serial can hold spaces, as in "(no serial number)", and so can a state (transport.cpp). */
const LINE = new RegExp(`^(.+?)\\s+(${STATES})\\b(.*)$`, 'gm');

export function parseDeviceList(text: string): ListedDevice[] {
  return [...text.matchAll(LINE)].map(([, serial = '', state = '', rest = '']) => ({
    serial,
    state,
    transportId: / transport_id:(\d+)/.exec(rest)?.[1] ?? serial,
  }));
}

/** Whether `adb connect` made the entry. */
export function hasAddress({ serial }: ListedDevice): boolean {
  return /:\d+$/.test(serial);
}

/** Wireless debugging lists a phone by its mDNS name. */
export function isOverNetwork(device: ListedDevice): boolean {
  return hasAddress(device) || device.serial.includes('._tcp');
}
