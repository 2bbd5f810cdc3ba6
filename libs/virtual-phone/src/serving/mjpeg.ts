import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Camera } from '../model/camera.js';
import { clamp } from '../model/geometry.js';
import { now } from '../model/log.js';

/** WDA and UiAutomator2 give these settings the same names. */
export interface StreamSettings {
  mjpegScalingFactor: number;
  mjpegServerScreenshotQuality: number;
  mjpegServerFramerate: number;
}

export interface StreamSource {
  /** The values of the `Server` header and of each part's `Content-type`. */
  server: string;
  partType: string;
  camera: Camera;
  /** Pixels to a point, at full size. */
  scale: number;
  settings(): StreamSettings;
}

// Both limits are those of WDA's FBMjpegServer.m.
const MAX_FRAMERATE = 60;
const MAX_PENDING_FRAMES = 4;
/** Larger frames would cost the machine that runs the phone more than they tell. */
const LARGEST_SHARE = 1 / 3;

/** Streams to each client from the moment it sends anything, and draws nothing while there is none. */
export class MjpegStream {
  private readonly viewers = new Set<Duplex>();
  private streaming = false;

  constructor(private readonly source: StreamSource) {}

  accept(socket: Duplex): void {
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.viewers.delete(socket));
    socket.once('data', () => {
      socket.write(
        `HTTP/1.0 200 OK\r\nServer: ${this.source.server}\r\nConnection: close\r\nMax-Age: 0\r\nExpires: 0\r\n` +
          'Cache-Control: no-cache, private\r\nPragma: no-cache\r\n' +
          'Content-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n',
      );
      this.viewers.add(socket);
      if (!this.streaming) void this.stream();
    });
  }

  private async nextPart(settings: StreamSettings): Promise<Buffer> {
    const { camera, scale, partType } = this.source;
    const share = clamp(settings.mjpegScalingFactor / 100, 0.01, LARGEST_SHARE);
    const jpeg = await camera.jpeg(scale * share, Math.round(clamp(settings.mjpegServerScreenshotQuality, 1, 100)));
    const header = `--BoundaryString\r\nContent-type: ${partType}\r\nContent-Length: ${jpeg.length}\r\n\r\n`;
    return Buffer.concat([Buffer.from(header), jpeg, Buffer.from('\r\n\r\n')]);
  }

  private async stream(): Promise<void> {
    this.streaming = true;
    try {
      while (this.viewers.size > 0) {
        const start = now();
        const settings = this.source.settings();
        const part = await this.nextPart(settings);
        for (const viewer of this.viewers) {
          if (viewer.writableLength < MAX_PENDING_FRAMES * part.length) viewer.write(part);
        }
        const wanted = Math.trunc(settings.mjpegServerFramerate);
        const framerate = wanted > 0 ? Math.min(wanted, MAX_FRAMERATE) : MAX_FRAMERATE;
        await sleep(Math.max(0, start + 1000 / framerate - now()), undefined, { ref: false });
      }
    } catch (error) {
      // The next viewer gets a new try; a screenshot reports the cause.
      for (const viewer of this.viewers) viewer.destroy(error as Error);
    } finally {
      this.streaming = false;
    }
  }
}
