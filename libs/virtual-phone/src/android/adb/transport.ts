import { randomBytes } from 'node:crypto';
import { createServer, type Server, type Socket } from 'node:net';
import { now } from '../../model/log.js';
import type { Android } from '../android.js';
import { ByteReader } from './byte-reader.js';
import { findService } from './services.js';
import { AdbStream } from './stream.js';

// From protocol.txt and adb.h of AOSP's adb. From this version on, payloads carry no checksum.
const VERSION = 0x01000001;
const MAX_PAYLOAD = 1024 * 1024;
const HEADER_BYTES = 24;
const AUTH_TOKEN = 1;
const AUTH_SIGNATURE = 2;
const FEATURES = 'shell_v2,cmd,fixed_push_mkdir';

/** The device's end of one connection from an adb server or a library. */
class Connection {
  private readonly streams = new Map<number, AdbStream>();
  private host?: { version: number; maxPayload: number };
  private online = false;
  private lastId = 0;

  constructor(
    private readonly android: Android,
    private readonly socket: Socket,
  ) {}

  async serve(): Promise<void> {
    const { socket, android } = this;
    const onState = (): unknown => (this.online ? socket.destroy() : this.greet());
    android.quirks.on('state', onState);
    socket.on('error', () => socket.destroy());
    const reader = new ByteReader(socket);
    for (let header = await reader.exactly(HEADER_BYTES); header; header = await reader.exactly(HEADER_BYTES)) {
      const length = header.readUInt32LE(12);
      if (header.readInt32LE(20) !== ~header.readInt32LE(0) || length > MAX_PAYLOAD) break;
      const payload = await reader.exactly(length);
      if (!payload) break;
      this.handle(header.toString('latin1', 0, 4), header.readUInt32LE(4), header.readUInt32LE(8), payload);
    }
    android.quirks.off('state', onState);
    socket.destroy();
    this.closeStreams();
  }

  private handle(command: string, first: number, second: number, payload: Buffer): void {
    if (command === 'CNXN') {
      this.closeStreams();
      this.online = false;
      this.host = { version: first, maxPayload: Math.min(Math.max(second, 1), MAX_PAYLOAD) };
      this.greet();
    } else if (!this.online) {
      // A refused signature gets a new token. The public key that follows waits for the user, who never comes.
      if (command === 'AUTH' && first === AUTH_SIGNATURE) this.greet();
    } else if (command === 'OPEN') {
      void this.open(first, payload.toString().replace(/\0$/, ''));
    } else if (command === 'WRTE') {
      this.streams.get(second)?.received(payload);
    } else if (command === 'OKAY') {
      this.streams.get(second)?.acknowledged();
    } else if (command === 'CLSE') {
      this.streams.get(second)?.destroy();
    }
  }

  private greet(): void {
    const { state } = this.android.quirks.current;
    if (!this.host || state === 'offline') return;
    if (state === 'unauthorized') return this.send('AUTH', AUTH_TOKEN, 0, randomBytes(20));
    const { model } = this.android.phone.spec.hardware;
    const product = `ro.product.name=virtual;ro.product.model=${model};ro.product.device=virtual`;
    const banner = Buffer.from(`device::${product};features=${FEATURES}`);
    this.send('CNXN', Math.min(VERSION, this.host.version), this.host.maxPayload, banner);
    this.online = true;
  }

  private async open(remoteId: number, name: string): Promise<void> {
    const { android } = this;
    android.phone.log.recordRequest({ at: now(), method: 'ADB', path: name });
    await android.spend(android.profile.requestMs);
    const service = findService(android, name);
    if (!service || !this.host || this.socket.destroyed) return this.send('CLSE', 0, remoteId);
    const id = ++this.lastId;
    const stream = new AdbStream((command, data) => this.send(command, id, remoteId, data), this.host.maxPayload);
    this.streams.set(id, stream);
    stream.once('close', () => this.streams.delete(id));
    this.send('OKAY', id, remoteId);
    try {
      await service(stream);
    } catch (error) {
      android.phone.device.write({ level: 'error', tag: 'adbd', text: String(error) });
      stream.destroy();
    }
  }

  private send(command: string, first: number, second: number, payload: Buffer = Buffer.alloc(0)): void {
    if (!this.socket.writable) return;
    const summed = !this.online || (this.host?.version ?? 0) < VERSION;
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(command, 'latin1');
    header.writeUInt32LE(first, 4);
    header.writeUInt32LE(second, 8);
    header.writeUInt32LE(payload.length, 12);
    header.writeUInt32LE(summed ? payload.reduce((sum, byte) => sum + byte, 0) : 0, 16);
    header.writeInt32LE(~header.readInt32LE(0), 20);
    this.socket.write(Buffer.concat([header, payload]));
  }

  private closeStreams(): void {
    for (const stream of this.streams.values()) stream.destroy();
  }
}

export function createAdbServer(android: Android): Server {
  return createServer({ noDelay: true }, (socket) => void new Connection(android, socket).serve());
}
