import type { Server, Socket } from 'node:net';
import { installedBuild } from '../apps/installed-build.js';
import type { App } from '../model/app.js';
import type { Wda } from './wda/wda.js';

export const RUNNER_STATES = ['running', 'stopped', 'absent'] as const;
export type RunnerAtStart = (typeof RUNNER_STATES)[number];

export const RUNNER_APP: App = installedBuild({
  id: 'com.facebook.WebDriverAgentRunner.xctrunner',
  name: 'WebDriverAgentRunner-Runner',
  version: '1.0',
  hidden: true,
});

/** Signing gives the runner a bundle id of the user's choosing, and Xcode's suffix stays. */
export function isRunnerApp(appId: string | undefined): boolean {
  return appId?.endsWith('.xctrunner') ?? false;
}

/** The process that WebDriverAgent lives in. Its ports take connections only while it runs. */
export class Runner {
  private running: boolean;
  private readonly servers = new Map<number, Server>();
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly wda: Wda,
    atStart: RunnerAtStart,
  ) {
    this.running = atStart === 'running';
    wda.phone.faults.on('runnerDied', () => this.stop());
    wda.phone.events.on('reset', () => {
      if (atStart === 'running') this.running = true;
      else this.stop();
    });
  }

  /** The loopback port stays bound while the runner is down, and hangs up as a forwarded port does. */
  listen(phonePort: number, server: Server): Server {
    this.servers.set(phonePort, server);
    return server.on('connection', (socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
      if (!this.running) socket.destroy();
    });
  }

  loopbackPort(phonePort: number): number | undefined {
    const address = this.running ? this.servers.get(phonePort)?.address() : undefined;
    return typeof address === 'object' ? address?.port : undefined;
  }

  restart(): void {
    this.stop();
    this.running = true;
    this.wda.phone.faults.runnerStarted();
  }

  stop(): void {
    this.running = false;
    this.wda.exit();
    const { phone } = this.wda;
    for (const { id } of phone.device.apps) if (isRunnerApp(id)) phone.terminate(id);
    for (const socket of this.sockets) socket.destroy();
  }
}
