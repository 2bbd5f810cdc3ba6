// What the faults strike: two server copies behind a load balancer, and two hosts with an iPhone and an Android phone each.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startVirtualAndroid, startVirtualIphone, startVirtualUsbmuxd } from '#virtual-phone';
import { cableTo } from '../../apps/server/test/support/cable.js';
import { scratchFolder, ServerProcess } from '../../apps/server/test/support/server.js';

/** Short, so that faults of a few seconds outlast them. */
export const CLOCKS = { TAPYARD_HOST_TIMEOUT_SECONDS: '6', TAPYARD_IDLE_SECONDS: '15', TAPYARD_QUEUE_SECONDS: '60' };

class HostProcess {
  log = '';

  constructor(options) {
    this.options = options;
  }

  start() {
    const program = fileURLToPath(new URL('host.js', import.meta.url));
    this.child = fork(program, [JSON.stringify(this.options)], { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    this.child.stderr.on('data', (chunk) => (this.log += chunk));
    this.exited = once(this.child, 'close').then(([, signal]) => {
      if (signal !== 'SIGKILL') throw new Error(`The host ${this.name} ended by itself:\n${this.log.slice(-2000)}`);
    });
  }

  async kill() {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

async function startServer(name) {
  const { TAPYARD_TEST_DATABASE_URL: postgres, TAPYARD_TEST_REDIS_URL: redis, TAPYARD_TEST_S3_URL: s3 } = process.env;
  const cables = { postgres: await cableTo(postgres), redis: await cableTo(redis) };
  const env = { ...CLOCKS, DATABASE_URL: cables.postgres.url, REDIS_URL: cables.redis.url, S3_URL: `${s3}/faults` };
  return Object.assign(await new ServerProcess({ env }).start(), { name, cables });
}

async function startHost(name, servers, plant) {
  const usbmuxd = await startVirtualUsbmuxd();
  const iphone = await startVirtualIphone({ name: `${name}-iphone` });
  const android = await startVirtualAndroid({ name: `${name}-android` });
  usbmuxd.plug(iphone);
  const cable = await cableTo(...servers.map(({ url }) => url));
  const demo = { usbmuxd: usbmuxd.address, adbd: { name: `${name}-android`, host: android.host, port: android.port } };
  const joinToken = servers[0].hostToken;
  const host = new HostProcess({
    name,
    url: new URL(cable.url).origin,
    joinToken,
    dataDir: scratchFolder(),
    demo,
    plant,
  });
  host.start();
  const phones = [
    { id: `${name}-iphone`, phone: iphone.phone },
    { id: `${name}-android`, phone: android.phone },
  ];
  return Object.assign(host, { name, cable, phones });
}

export async function startYard(plant) {
  const servers = [await startServer('server-1'), await startServer('server-2')];
  const hosts = [await startHost('rack-1', servers, plant), await startHost('rack-2', servers, plant)];
  const balancer = await cableTo(...servers.map(({ url }) => url));
  const phones = hosts.flatMap((host) => host.phones);
  return { servers, hosts, phones, url: new URL(balancer.url).origin, token: servers[0].token };
}
