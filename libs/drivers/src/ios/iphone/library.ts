import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { runInThisContext } from 'node:vm';
import type { AfcService } from 'appium-ios-device/build/lib/afc/index.js';
import type { InstallationProxyService } from 'appium-ios-device/build/lib/installation-proxy/index.js';
import type { Lockdown } from 'appium-ios-device/build/lib/lockdown/index.js';
import type { PlistService } from 'appium-ios-device/build/lib/plist-service/index.js';
import type { upgradeToSSL } from 'appium-ios-device/build/lib/ssl-helper.js';
import type { Usbmux } from 'appium-ios-device/build/lib/usbmux/index.js';
import { z } from 'zod';

/**
 * The protocol classes of appium-ios-device. Its ready-made functions are not used, because they find usbmuxd through
 * `process.env` or use one given socket twice (lib/services.js).
 */
interface Library {
  Usbmux: typeof Usbmux;
  Lockdown: typeof Lockdown;
  PlistService: typeof PlistService;
  InstallationProxyService: typeof InstallationProxyService;
  AfcService: typeof AfcService;
  upgradeToSSL: typeof upgradeToSSL;
}

const PARTS = ['usbmux', 'lockdown', 'plist-service', 'installation-proxy', 'afc', 'ssl-helper'];

let loaded: Library | undefined;

/** Loads it on first use, since that takes a while. */
export function library(): Library {
  if (loaded) return loaded;
  // Node's own require, also under jest, whose stand-in cannot load the ES modules that this package requires.
  const nodeProcess = runInThisContext('process') as NodeJS.Process;
  const require = nodeProcess.getBuiltinModule('node:module').createRequire(import.meta.url);
  const load = (part: string): object => require(`appium-ios-device/build/lib/${part}`) as object;
  loaded = Object.assign({}, ...PARTS.map(load)) as Library;
  (load('logger') as { log: { level: string } }).log.level = 'silent';
  return loaded;
}

/** The library listens for no socket error, and throws from its data handlers on a bad frame. Either would end the host. */
export function guarded(socket: Socket): Socket {
  const emit = (socket as EventEmitter).emit.bind(socket);
  socket.emit = (event: string, ...details: unknown[]): boolean => {
    if (event !== 'data') return emit(event, ...details);
    try {
      return emit(event, ...details);
    } catch (error) {
      socket.destroy(error as Error);
      return true;
    }
  };
  return socket.on('error', () => socket.destroy());
}

/** Ends a wait at once when the socket closes. The library would wait out its time limit. */
export function whileOpen<Result>(socket: Socket, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(socket.errored ?? new Error('the connection was closed'));
    // A reply that came with the close is still being decoded.
    const onClose = (): void => void setImmediate(fail);
    if (socket.destroyed) onClose();
    socket.once('close', onClose);
    work.then(resolve, reject).finally(() => socket.off('close', onClose));
  });
}

/** The library's own looks for each reply every 50 ms, which would add that much to every message. */
export function plistServiceOn(socket: Socket): PlistService {
  const service = new (library().PlistService)(socket);
  const takeReply = service.receivePlist.bind(service);
  service.receivePlist = async (timeoutMs = 5000): Promise<object> => {
    let timer: NodeJS.Timeout | undefined;
    const reply = new Promise((resolve, reject) => {
      if (service.replyQueue.length > 0) return resolve(undefined);
      service._decoder.once('data', resolve);
      timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs / 1000} s`)), timeoutMs);
    });
    await whileOpen(socket, reply).finally(() => clearTimeout(timer));
    return takeReply(timeoutMs) as Promise<object>;
  };
  return service;
}

const refusalSchema = z.object({ Error: z.string(), ErrorDescription: z.string().optional() });

/** The phone's refusal, which the library gives only as JSON at the end of its message. */
export function refusalIn(error: unknown): z.infer<typeof refusalSchema> | undefined {
  const json = /^Unexpected data(?: received for .* request)?: (\{.*\})$/s.exec((error as Error).message)?.[1];
  return json === undefined ? undefined : refusalSchema.safeParse(JSON.parse(json)).data;
}
