import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { clamp } from '../model/geometry.js';
import { now } from '../model/log.js';
import type { Wda } from './wda/wda.js';

// The wire format and both limits are those of FBMjpegServer.m.
const MAX_FRAMERATE = 60;
const MAX_PENDING_FRAMES = 4;
const STREAM_HEADER = [
  'HTTP/1.0 200 OK',
  'Server: WDA MJPEG Server',
  'Connection: close',
  'Max-Age: 0',
  'Expires: 0',
  'Cache-Control: no-cache, private',
  'Pragma: no-cache',
  'Content-Type: multipart/x-mixed-replace; boundary=--BoundaryString',
  '\r\n',
].join('\r\n');

/** Larger frames would cost the machine that runs the phone more than they tell. */
const LARGEST_SHARE = 1 / 3;

async function nextPart({ camera, settings, phone }: Wda): Promise<Buffer> {
  const share = clamp(settings.mjpegScalingFactor / 100, 0.01, LARGEST_SHARE);
  const quality = Math.round(clamp(settings.mjpegServerScreenshotQuality, 1, 100));
  const jpeg = await camera.jpeg(phone.spec.hardware.scale * share, quality);
  const header = `--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: ${jpeg.length}\r\n\r\n`;
  return Buffer.concat([Buffer.from(header), jpeg, Buffer.from('\r\n\r\n')]);
}

/** Streams to each client from the moment it sends anything, and draws nothing while there is none. */
export function createMjpegServer(wda: Wda): Server {
  const viewers = new Set<Socket>();
  let streaming = false;

  async function stream(): Promise<void> {
    streaming = true;
    try {
      while (viewers.size > 0) {
        const start = now();
        const part = await nextPart(wda);
        for (const viewer of viewers) {
          if (viewer.writableLength < MAX_PENDING_FRAMES * part.length) viewer.write(part);
        }
        const wanted = Math.trunc(wda.settings.mjpegServerFramerate);
        const framerate = wanted > 0 ? Math.min(wanted, MAX_FRAMERATE) : MAX_FRAMERATE;
        await sleep(Math.max(0, start + 1000 / framerate - now()), undefined, { ref: false });
      }
    } catch (error) {
      // The next viewer gets a new try; /screenshot reports the cause.
      for (const viewer of viewers) viewer.destroy(error as Error);
    } finally {
      streaming = false;
    }
  }

  return createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy());
    socket.on('close', () => viewers.delete(socket));
    socket.once('data', () => {
      socket.write(STREAM_HEADER);
      viewers.add(socket);
      if (!streaming) void stream();
    });
  });
}
