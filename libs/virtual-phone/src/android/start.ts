import { randomBytes } from 'node:crypto';
import { builtInApps } from '../apps/built-in.js';
import { Phone } from '../model/phone.js';
import { createControlServer, taking } from '../serving/control.js';
import { listenOnLoopback } from '../serving/loopback.js';
import { createAdbServer } from './adb/transport.js';
import { Android } from './android.js';
import { ANDROID, RELEASES } from './hardware.js';
import { ANDROID_PROFILES } from './profiles.js';
import { QuirkChanges, type Quirks } from './quirks.js';
import { readCapture } from './tree/capture.js';

export interface VirtualAndroidOptions extends QuirkChanges {
  name?: string;
  /** `ro.serialno`. An adb server lists the phone by its address instead. */
  serial?: string;
  profile?: keyof typeof ANDROID_PROFILES;
  /** Each port is chosen by the system when it is 0 or missing. */
  port?: number;
  controlPort?: number;
  /** The text of a uiautomator dump or a UiAutomator2 page source, to show as the only screen. */
  capture?: string;
  apiLevel?: number;
}

export interface VirtualAndroid {
  /** Where the phone's adbd listens. */
  host: string;
  port: number;
  serial: string;
  controlUrl: string;
  phone: Phone;
  quirks: Quirks;
  close(): Promise<void>;
}

export async function startVirtualAndroid(options: VirtualAndroidOptions = {}): Promise<VirtualAndroid> {
  const { name = ANDROID.model, profile: profileName = 'instant', apiLevel = 34 } = options;
  const { serial = `VIRTUAL${randomBytes(4).toString('hex').toUpperCase()}` } = options;
  if (!Object.hasOwn(ANDROID_PROFILES, profileName)) {
    throw new Error(`There is no profile "${profileName}". Choose from ${Object.keys(ANDROID_PROFILES).join(', ')}.`);
  }
  const systemVersion = RELEASES[apiLevel];
  if (!systemVersion) {
    throw new Error(`There is no API level ${apiLevel}. Choose from ${Object.keys(RELEASES).join(', ')}.`);
  }
  const profile = ANDROID_PROFILES[profileName];
  const capture = options.capture === undefined ? undefined : readCapture(options.capture);
  const phone = new Phone({
    name,
    hardware: { ...(capture?.hardware ?? ANDROID), systemVersion },
    apps: builtInApps(ANDROID),
    animated: profile.animated,
    fixedScreen: capture,
  });
  const android = new Android(phone, { serial, apiLevel, profile, capture });
  const { quirks } = android;
  quirks.set(QuirkChanges.strip().parse(options));

  const adbd = await listenOnLoopback(createAdbServer(android), options.port ?? 0, phone.faults);
  const setQuirks = taking(QuirkChanges.shape, (changes) => quirks.set(changes));
  const controlServer = createControlServer(phone, [['POST /faults/android', setQuirks]]);
  const control = await listenOnLoopback(controlServer, options.controlPort ?? 0).catch(async (error: unknown) => {
    await adbd.close();
    throw error;
  });
  const close = async (): Promise<void> => {
    android.stopped = true;
    android.runner?.stop('crashed');
    phone.timeline.clear();
    await Promise.all([adbd.close(), control.close()]);
  };
  return { host: '127.0.0.1', port: adbd.port, serial, controlUrl: control.url, phone, quirks, close };
}
