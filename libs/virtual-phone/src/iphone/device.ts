import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Phone } from '../model/phone.js';
import { isRunnerApp, type Runner } from './runner.js';
import { Trust } from './trust.js';
import { saveCrashReport } from './usb/services/crash-reports.js';
import { Files } from './usb/services/files.js';

export interface DeviceOptions {
  /** By default it is derived from the name, so it is the same at every start. */
  udid?: string;
  /** The phone starts unpaired, and pairing waits for `trust`. */
  untrusted?: boolean;
  /** Without Developer Mode, `startRunner` fails. */
  developerMode?: boolean;
}

function hexDigest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** The iPhone beneath WebDriverAgent: what a cable reaches. `cable` says that `connected` may have changed. */
export class Device extends EventEmitter<{ cable: []; notification: [name: string] }> {
  readonly udid: string;
  readonly wifiAddress: string;
  readonly developerMode: boolean;
  readonly trust: Trust;
  readonly media = new Files('DCIM', 'Downloads', 'PublicStaging');
  readonly crashReports = new Files('Retired');
  /** The Info.plist of each app that was installed from a package. */
  readonly bundles = new Map<string, Record<string, unknown>>();
  closed = false;

  constructor(
    readonly phone: Phone,
    readonly runner: Runner,
    { udid, untrusted = false, developerMode = true }: DeviceOptions,
  ) {
    super();
    this.setMaxListeners(0);
    // A UDID is the chip's model and its serial number. No chip has the model 0000FFFF.
    this.udid = udid ?? `0000FFFF-000${hexDigest(phone.spec.name).slice(0, 13).toUpperCase()}`;
    if (!/^[\w-]{1,64}$/.test(this.udid)) throw new Error('A udid is 1 to 64 letters, digits and hyphens.');
    this.wifiAddress = `02${hexDigest(this.udid).slice(0, 10).replace(/../g, ':$&')}`;
    this.developerMode = developerMode;
    this.trust = new Trust(phone, untrusted ? 'none' : 'trusted');

    phone.faults.on('unplug', () => this.emit('cable')).on('replug', () => this.emit('cable'));
    phone.events.on('crash', (report) => saveCrashReport(this, report));
    phone.events.on('reset', () => {
      this.bundles.clear();
      for (const path of this.media.below('PublicStaging')) this.media.remove(`PublicStaging/${path}`);
      this.crashReports.remove('/');
      this.crashReports.makeFolder('Retired');
      this.emit('cable');
    });
  }

  get connected(): boolean {
    return !this.closed && !this.phone.faults.unplugged;
  }

  /** After a reboot, the phone's files stay encrypted until its passcode is entered. */
  get awaitsFirstUnlock(): boolean {
    if (!this.needsPasscode) return false;
    const last = this.phone.log.events.findLast(
      (event) => event.type === 'unlock' || (event.type === 'fault' && event.name === 'reboot'),
    );
    return last?.type === 'fault';
  }

  /** The name of an app's process, by which logs and crash reports know it. */
  executableOf(appId: string): string {
    const declared = this.bundles.get(appId)?.CFBundleExecutable;
    if (typeof declared === 'string') return declared;
    if (appId === this.phone.spec.hardware.settingsAppId) return 'Preferences';
    return this.phone.installed(appId)?.name ?? appId;
  }

  startRunner(): void {
    const obstacle = this.runnerObstacle();
    if (obstacle) throw new Error(`The runner cannot start: ${obstacle}.`);
    this.runner.restart();
  }

  close(): void {
    this.closed = true;
    this.runner.stop();
    this.emit('cable');
  }

  private get needsPasscode(): boolean {
    return this.phone.locked && this.phone.device.conditions.passcode !== null;
  }

  private runnerObstacle(): string | undefined {
    if (!this.connected) return 'the phone is not connected';
    if (this.trust.answer !== 'trusted') return 'the phone does not trust this computer';
    if (!this.developerMode) return 'Developer Mode is off';
    if (!this.phone.device.apps.some(({ id }) => isRunnerApp(id))) return 'it is not installed';
    return this.needsPasscode ? 'the phone is locked with a passcode' : undefined;
  }
}
