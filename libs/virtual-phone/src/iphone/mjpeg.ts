import { createServer, type Server } from 'node:net';
import { MjpegStream } from '../serving/mjpeg.js';
import type { Wda } from './wda/wda.js';

/** The header's words are those of FBMjpegServer.m. */
export function createMjpegServer(wda: Wda): Server {
  const stream = new MjpegStream({
    server: 'WDA MJPEG Server',
    partType: 'image/jpeg',
    camera: wda.camera,
    scale: wda.phone.spec.hardware.scale,
    settings: () => wda.settings,
  });
  return createServer({ noDelay: true }, (socket) => stream.accept(socket));
}
