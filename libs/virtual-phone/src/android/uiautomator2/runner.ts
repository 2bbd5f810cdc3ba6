import type { Duplex } from 'node:stream';
import { MjpegStream } from '../../serving/mjpeg.js';
import type { Android } from '../android.js';
import { createRunnerServer } from './server.js';
import type { Session } from './session.js';
import { defaultSettings } from './settings.js';

export const SERVER_PACKAGE = 'io.appium.uiautomator2.server';
export const RUNNER_PACKAGES = [SERVER_PACKAGE, `${SERVER_PACKAGE}.test`];

type Ending = 'finished' | 'crashed';

let lastPid = 9000;

/** The UiAutomator2 server's process, from `am instrument` to its end. */
export class Runner {
  readonly pid = ++lastPid;
  readonly settings = defaultSettings();
  readonly ended: Promise<Ending>;
  session?: Session;
  private end!: (ending: Ending) => void;
  private readonly sockets = new Set<Duplex>();
  private readonly listeners: Map<number, (socket: Duplex) => void>;

  constructor(readonly android: Android) {
    this.ended = new Promise((resolve) => (this.end = resolve));
    const http = createRunnerServer(this);
    const stream = new MjpegStream({
      server: 'Android Screenshot Socket Server',
      partType: 'image/jpg',
      camera: android.camera,
      scale: android.phone.spec.hardware.scale,
      settings: () => this.settings,
    });
    this.listeners = new Map([
      [this.settings.serverPort, (socket) => void http.emit('connection', socket)],
      [this.settings.mjpegServerPort, (socket) => stream.accept(socket)],
    ]);
  }

  listenerOn(port: number): ((socket: Duplex) => void) | undefined {
    const listener = this.listeners.get(port);
    if (!listener) return undefined;
    return (socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
      listener(socket);
    };
  }

  stop(ending: Ending): void {
    if (this.android.runner === this) this.android.runner = undefined;
    for (const socket of this.sockets) socket.destroy();
    this.end(ending);
  }
}
