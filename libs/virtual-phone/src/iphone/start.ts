import { builtInApps } from '../apps/built-in.js';
import { Camera } from '../model/camera.js';
import { Phone } from '../model/phone.js';
import { createControlServer } from '../serving/control.js';
import { listenOnLoopback, type Listener } from '../serving/loopback.js';
import { IPHONE } from './hardware.js';
import { createMjpegServer } from './mjpeg.js';
import { PROFILES, type ProfileName } from './profiles.js';
import { readCapture } from './tree/capture.js';
import { createWdaServer } from './wda/server.js';
import { Wda } from './wda/wda.js';

export interface VirtualIphoneOptions {
  name?: string;
  profile?: ProfileName;
  /** Each port is chosen by the system when it is 0 or missing. */
  port?: number;
  mjpegPort?: number;
  controlPort?: number;
  /** False leaves out the MJPEG server. */
  stream?: boolean;
  /** The text of a WDA XML page source, to show as the only screen. */
  capture?: string;
}

export interface VirtualIphone {
  wdaUrl: string;
  mjpegUrl?: string;
  controlUrl: string;
  phone: Phone;
  close(): Promise<void>;
}

export async function startVirtualIphone(options: VirtualIphoneOptions = {}): Promise<VirtualIphone> {
  const { name = IPHONE.model, profile: profileName = 'instant', stream = true } = options;
  if (!Object.hasOwn(PROFILES, profileName)) {
    throw new Error(`There is no profile "${profileName}". Choose from ${Object.keys(PROFILES).join(', ')}.`);
  }
  const profile = PROFILES[profileName];
  const capture = options.capture === undefined ? undefined : readCapture(options.capture);
  const phone = new Phone({
    name,
    hardware: capture?.hardware ?? IPHONE,
    apps: builtInApps(IPHONE),
    animated: profile.animated,
    fixedScreen: capture,
  });
  const wda = new Wda(phone, new Camera(phone), profile, capture);

  const listeners: Listener[] = [];
  const serve = async (...parameters: Parameters<typeof listenOnLoopback>): Promise<string> => {
    const listener = await listenOnLoopback(...parameters);
    listeners.push(listener);
    return listener.url;
  };
  const close = async (): Promise<void> => {
    wda.stopped = true;
    phone.timeline.clear();
    await Promise.all(listeners.map((listener) => listener.close()));
  };

  try {
    const wdaUrl = await serve(createWdaServer(wda), options.port ?? 0, phone.faults);
    const mjpegUrl = stream ? await serve(createMjpegServer(wda), options.mjpegPort ?? 0, phone.faults) : undefined;
    const controlUrl = await serve(createControlServer(phone), options.controlPort ?? 0);
    return { wdaUrl, mjpegUrl, controlUrl, phone, close };
  } catch (error) {
    await close();
    throw error;
  }
}
