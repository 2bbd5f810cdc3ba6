import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GoIosError } from '../go-ios.js';
import { DeveloperServices } from '../iphone/developer-services.js';
import { Installer } from '../iphone/installer.js';
import { IphoneLauncher } from '../iphone/iphone-launcher.js';
import { Lockdown } from '../iphone/lockdown.js';
import { Usbmuxd } from '../iphone/usbmuxd.js';
import type { RunnerRecord } from '../runner-record.js';
import type { Phone, PhoneFacts } from './phone.js';
import { SetupError } from './setup-error.js';
import type { SetupContext } from './setup-files.js';

/** XCTest itself waits a minute for UI Automation. */
const START_MS = 120_000;
const POLL_MS = 250;

/** What the host's parts throw is written for a person. */
function asSetupError(error: unknown): never {
  throw new SetupError((error as Error).message, { cause: error });
}

/** Installs and starts the runner with the host's own code, so that what works here works there. */
export class TrialRun {
  private readonly services: DeveloperServices;
  private readonly launcher: IphoneLauncher;

  constructor(
    { dataDir, env }: SetupContext,
    private readonly phone: Phone,
    { name, version }: PhoneFacts,
  ) {
    const { udid, goIos } = phone;
    const usbmuxd = new Usbmuxd(env);
    const facts = { serial: udid, name, platform: 'ios', kind: 'physical', osVersion: version } as const;
    this.services = new DeveloperServices(goIos, facts);
    this.launcher = new IphoneLauncher({
      udid,
      dataDir,
      usbmuxd,
      installer: new Installer(new Lockdown(usbmuxd, udid), join(dataDir, 'ios', 'builds', udid)),
      services: this.services,
      checkMayStart: () => Promise.resolve(),
      onEnd: () => undefined,
    });
  }

  openTunnel(record: RunnerRecord): Promise<void> {
    return this.services.prepare(record).catch(asSetupError);
  }

  /** Installs it if need be. A `GoIosError` means that it was started, but never answered. */
  async start(): Promise<true> {
    await this.launcher.launch(new AbortController().signal).catch(asSetupError);
    const giveUpAt = performance.now() + START_MS;
    while (!(await this.phone.hasRunningRunner())) {
      const failure = this.launcher.failure();
      if (failure) throw new GoIosError(failure);
      if (performance.now() > giveUpAt) throw new GoIosError(`the runner gave no answer in ${START_MS / 1000} s`);
      await sleep(POLL_MS);
    }
    return true;
  }

  close(): Promise<void> {
    return this.launcher.stop();
  }
}
