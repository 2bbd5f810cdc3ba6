import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import type { Device } from '../device.js';
import { serveLockdown } from './lockdown.js';

type Serve = (socket: Socket) => Promise<void> | void;

const LOCKDOWN_PORT = 62078;
const SERVICE_PORTS = { first: 49152, count: 10_000 };

async function relay(socket: Socket, loopbackPort: number): Promise<void> {
  await pipeline(socket, connect({ host: '127.0.0.1', port: loopbackPort, noDelay: true }), socket);
}

/** A phone's ports, from one plugging-in to the next unplugging. */
export class Attachment {
  private readonly sockets = new Set<Socket>();
  private readonly waitingServices = new Map<number, Serve>();
  private startedServices = 0;

  constructor(
    readonly id: number,
    readonly device: Device,
  ) {}

  /** Lockdown starts a service on a port of its own, which takes one connection. */
  listenOnce(serve: Serve): number {
    const port = SERVICE_PORTS.first + (this.startedServices++ % SERVICE_PORTS.count);
    this.waitingServices.set(port, serve);
    return port;
  }

  listenerOn(port: number): Serve | undefined {
    const serve = this.find(port);
    this.waitingServices.delete(port);
    if (!serve) return undefined;
    return (socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
      return serve(socket);
    };
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private find(port: number): Serve | undefined {
    if (port === LOCKDOWN_PORT) return (socket) => serveLockdown(socket, this);
    const loopbackPort = this.device.runner.loopbackPort(port);
    return loopbackPort ? (socket) => relay(socket, loopbackPort) : this.waitingServices.get(port);
  }
}
