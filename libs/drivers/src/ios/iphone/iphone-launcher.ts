import type { Socket } from 'node:net';
import { type NetworkMode, ToolError } from '#contract';
import { complaintIn } from '../go-ios.js';
import { Installation } from '../installation.js';
import type { Program } from '../programs/program.js';
import { isSignedFor, readRunnerRecord, type RunnerRecord } from '../runner-record.js';
import type { Launcher } from '../supervisor.js';
import { needsTunnel } from '../versions.js';
import type { DeveloperServices } from './developer-services.js';
import type { Installer } from './installer.js';
import type { Usbmuxd } from './usbmuxd.js';

export const WDA_PORT = 8100;
export const MJPEG_PORT = 9100;
const RUN_SETUP = 'Run `tapyard setup`.';
/** go-ios's CHANGELOG.md, 1.3.0 */
const OLD_IOS_HINT = 'before iOS 17 it may need go-ios 1.3.0 or later, named in TAPYARD_GO_IOS';

interface Parts {
  udid: string;
  dataDir: string;
  usbmuxd: Usbmuxd;
  installer: Installer;
  services: DeveloperServices;
  /** Throws why nothing may be started now. */
  checkMayStart(): Promise<void>;
  /** The runner ended without being told to. */
  onEnd(): void;
}

/** Installs and runs the runner that `tapyard setup` signed. */
export class IphoneLauncher implements Launcher {
  private runner?: { program: Program; bundleId: string };
  private networkMode: NetworkMode = 'normal';

  constructor(private readonly parts: Parts) {}

  get runnerId(): string | undefined {
    return this.runner?.program.hasEnded === false ? this.runner.bundleId : undefined;
  }

  connect(): Promise<Socket> {
    return this.parts.usbmuxd.connect(this.parts.udid, WDA_PORT);
  }

  async launch(signal: AbortSignal): Promise<void> {
    const { services } = this.parts;
    await this.stopRunner();
    const record = await this.prepare();
    signal.throwIfAborted();
    await this.install(record);
    // A lease that asked for a poor network must not get a good one with its new runner.
    if (!services.holdsCondition) await services.setNetwork(this.networkMode);
    signal.throwIfAborted();

    const { bundleId } = record;
    const program = services.start([
      'runwda',
      `--bundleid=${bundleId}`,
      `--testrunnerbundleid=${bundleId}`,
      '--xctestconfig=WebDriverAgentRunner.xctest',
      `--env=USE_PORT=${WDA_PORT}`,
      `--env=MJPEG_SERVER_PORT=${MJPEG_PORT}`,
      // It has no password, and would otherwise obey anyone on the phone's Wi-Fi. usbmuxd arrives on loopback.
      '--env=USE_IP=127.0.0.1',
    ]);
    this.runner = { program, bundleId };
    void program.ended.then(() => this.runner?.program === program && this.parts.onEnd());
  }

  failure(): string | undefined {
    if (!this.runner?.program.hasEnded) return undefined;
    const complaint = complaintIn(this.runner.program.log);
    return needsTunnel(this.parts.services.version) ? complaint : `${complaint}; ${OLD_IOS_HINT}`;
  }

  async giveUp(): Promise<string> {
    // The tunnel may be the cause: its agent does not notice when one has died.
    await this.stop();
    return 'Unlock the phone, and turn on Settings > Developer > Enable UI Automation. If it goes on, run `tapyard setup`.';
  }

  async setNetwork(mode: NetworkMode): Promise<void> {
    // go-ios undoes a condition on SIGINT only, and on Windows Node can only kill it.
    if (mode !== 'normal' && process.platform === 'win32') {
      const why = 'A host on Windows could not end a network condition on an iPhone.';
      throw new ToolError('unsupported', `${why} Use a host on Linux or macOS.`);
    }
    this.networkMode = 'normal';
    try {
      if (mode !== 'normal') await this.prepare();
      await this.parts.services.setNetwork(mode);
      this.networkMode = mode;
    } catch (error) {
      if (error instanceof ToolError) throw error;
      throw new ToolError('unsupported', `This phone's network cannot be changed now. ${(error as Error).message}`);
    }
  }

  async stop(): Promise<void> {
    await this.stopRunner();
    await this.parts.services.stop();
  }

  private async stopRunner(): Promise<void> {
    const { runner } = this;
    this.runner = undefined;
    await runner?.program.stop();
  }

  /** Throws why this host has none that the phone would take. */
  async signedRunner(): Promise<RunnerRecord> {
    const record = await readRunnerRecord(this.parts.dataDir);
    if (!record) throw new Error(`This host has no signed runner. ${RUN_SETUP}`);
    if (!isSignedFor(record, this.parts.udid)) throw new Error(`The runner is not signed for this phone. ${RUN_SETUP}`);
    if (Date.parse(record.expiresAt) <= Date.now()) {
      throw new Error(`The runner's signing ended on ${record.expiresAt.slice(0, 10)}. ${RUN_SETUP}`);
    }
    return record;
  }

  /** go-ios may download a disk image, so it runs only for a phone that has been set up. */
  private async prepare(): Promise<RunnerRecord> {
    await this.parts.checkMayStart();
    const record = await this.signedRunner();
    await this.parts.services.prepare(record);
    return record;
  }

  private async install(record: RunnerRecord): Promise<void> {
    const { dataDir, udid, installer } = this.parts;
    const { ipa, bundleId, build, expiresAt } = record;
    const installation = new Installation(dataDir, udid);
    try {
      if ((await installation.isOf(record)) && (await installer.list()).some(({ id }) => id === bundleId)) return;
      await installer.put(ipa);
      await installation.note({ build, expiresAt });
    } catch (error) {
      throw new Error(`Its runner could not be installed (${(error as Error).message}). ${RUN_SETUP}`, {
        cause: error,
      });
    }
  }
}
