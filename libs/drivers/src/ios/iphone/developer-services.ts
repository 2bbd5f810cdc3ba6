import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import type { NetworkMode } from '#contract';
import type { DeviceFacts } from '../../attached-device.js';
import { complaintIn, type GoIos } from '../go-ios.js';
import { type PortPair, reservePortPair } from '../ports.js';
import type { Program } from '../programs/program.js';
import type { RunnerRecord } from '../runner-record.js';
import { needsTunnel, versionProblem } from '../versions.js';
import { mountDiskImage } from './disk-image.js';

const READY_MS = 30_000;
const POLL_MS = 100;

/** Profiles of the phone's SlowNetworkCondition. None of them touches the cable. */
const NETWORK_PROFILES: Record<Exclude<NetworkMode, 'normal'>, string> = {
  offline: 'SlowNetwork100PctLoss',
  '3g': 'SlowNetwork3GGood',
  lossy: 'SlowNetworkVeryBadNetwork',
};

function hasLogged(program: Program, message: string): boolean {
  return program.log.some((line) => line.includes(message));
}

async function awaitReady(
  program: Program,
  isReady: () => Promise<boolean> | boolean,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + READY_MS;
  while (!(await isReady())) {
    signal.throwIfAborted();
    if (program.hasEnded) throw new Error(complaintIn(program.log));
    if (performance.now() > deadline) throw new Error(`it took more than ${READY_MS / 1000} s`);
    await sleep(POLL_MS);
  }
}

/** What go-ios keeps up for one phone so that Xcode's services can be used: the disk image, and from iOS 17 a tunnel. */
export class DeveloperServices {
  private tunnel?: { agent: Program; ports: PortPair };
  private condition?: Program;
  private preparing?: Promise<void>;
  private cancel = new AbortController();

  constructor(
    private readonly goIos: GoIos,
    private readonly facts: DeviceFacts,
  ) {}

  /** Does what is not yet done. What it throws gives the remedy. */
  prepare(record: RunnerRecord): Promise<void> {
    this.preparing ??= this.prepareNow(record, this.cancel.signal).finally(() => (this.preparing = undefined));
    return this.preparing;
  }

  /** Starts a go-ios command that needs `prepare` first. */
  start(args: string[]): Program {
    return this.goIos.start(args, this.tunnel?.ports.first);
  }

  /** The condition lasts as long as the go-ios process that set it. */
  async setNetwork(mode: NetworkMode): Promise<void> {
    await this.condition?.stop();
    if (mode === 'normal') return;
    const condition = this.start(['devicestate', 'enable', 'SlowNetworkCondition', NETWORK_PROFILES[mode]]);
    this.condition = condition;
    try {
      await awaitReady(condition, () => hasLogged(condition, 'is active!'), this.cancel.signal);
    } catch (error) {
      await condition.stop();
      throw error;
    }
  }

  get version(): string {
    return this.facts.osVersion ?? '';
  }

  get holdsCondition(): boolean {
    return this.condition?.hasEnded === false;
  }

  async stop(): Promise<void> {
    this.cancel.abort(new Error('It was interrupted'));
    this.cancel = new AbortController();
    await this.preparing?.catch(() => undefined);
    // The condition is undone through the tunnel.
    await this.condition?.stop();
    await this.closeTunnel();
  }

  private async prepareNow({ diskImage }: RunnerRecord, signal: AbortSignal): Promise<void> {
    // A tunnel is opened last, and does not outlast a restart of the phone.
    if (await this.hasTunnel()) return;
    const { version } = this;
    const problem = versionProblem(version);
    if (problem) throw new Error(problem);
    if (!(await this.goIos.allowsDevelopment(version, signal))) {
      throw new Error('Developer Mode is off. Turn it on in Settings > Privacy & Security, or run `tapyard setup`.');
    }
    await mountDiskImage(this.goIos, diskImage, signal).catch((error: Error) => {
      const remedy = 'Unlock it, and check that this computer is online; or give one to `tapyard setup --disk-image`.';
      throw new Error(`Its developer disk image could not be mounted (${error.message}). ${remedy}`);
    });
    if (!needsTunnel(version)) return;
    await this.openTunnel(signal).catch(async (error: Error) => {
      await this.closeTunnel();
      throw new Error(`No tunnel to it could be opened (${error.message}). Unlock it, and plug it in again.`);
    });
  }

  private async openTunnel(signal: AbortSignal): Promise<void> {
    await this.closeTunnel();
    // The agent serves the tunnel itself on the port after its own.
    const ports = await reservePortPair();
    const agent = this.goIos.start(['tunnel', 'start', '--userspace'], ports.first);
    this.tunnel = { agent, ports };
    const isReady = (): Promise<boolean> => {
      // It would try again only after 30 s.
      if (hasLogged(agent, 'failed to start tunnel')) throw new Error(complaintIn(agent.log, 'WARN'));
      return this.hasTunnel();
    };
    await awaitReady(agent, isReady, signal);
  }

  private async hasTunnel(): Promise<boolean> {
    if (!this.tunnel || this.tunnel.agent.hasEnded) return false;
    try {
      const url = `http://127.0.0.1:${this.tunnel.ports.first}/tunnel/${this.facts.serial}`;
      const { statusCode, body } = await request(url, { reset: true, signal: AbortSignal.timeout(2000) });
      await body.dump();
      return statusCode === 200;
    } catch {
      return false;
    }
  }

  private async closeTunnel(): Promise<void> {
    const { tunnel } = this;
    this.tunnel = undefined;
    await tunnel?.agent.stop();
    tunnel?.ports.release();
  }
}
