import { type AttachedDevice, discoverAndroid, findAdb } from '#drivers';
import type { SetupContext } from '#ios-setup';
import { commandFor, type HostFolder } from '../host-folder.js';
import { failure, type Finding, missing, ok } from './finding.js';
import { platformToolsUrl } from './platform-tools.js';
import type { UsbPhones } from './usb.js';

async function checkPhone(device: AttachedDevice): Promise<Finding> {
  const health = await device.probe('light').finally(() => device.close());
  const { serial, name, osVersion } = device.facts;
  const check = `Android ${serial}`;
  if (!health.healthy) return failure(check, 'It cannot be used.', health.reason ?? 'Plug it in again.');
  return ok(check, `${[name, osVersion && `Android ${osVersion}`].filter(Boolean).join(', ')}: trusts this computer`);
}

/** Looks as the host does, so it starts the adb server if none is running. */
export async function checkAndroid(
  { dataDir, env }: SetupContext,
  folder: HostFolder,
  usb: UsbPhones,
): Promise<Finding[]> {
  const devices: AttachedDevice[] = [];
  const findings: Finding[] = [];
  const discovery = discoverAndroid({
    dataDir,
    env,
    say: (line) => findings.push(failure('adb server', 'It, or a phone that it lists, cannot be used.', line)),
    attached: (device) => devices.push(device),
    detached: () => undefined,
  });
  await discovery.ready;
  findings.push(...(await Promise.all(devices.map(checkPhone))));
  await discovery.close();

  const adb = findAdb({ dataDir, env });
  if (adb) return [ok('adb', adb), ...findings];
  const fix = commandFor(folder, 'doctor', '--fix');
  const remedy = `Install your system's adb package. Or download ${platformToolsUrl()} and run ${fix} --platform-tools FILE; if you know its SHA-256, --sha256 DIGEST downloads it.`;
  // An adb server on another computer needs no adb here.
  return [missing('adb', usb.android.length > 0 && devices.length === 0, 'It is not installed.', remedy), ...findings];
}
