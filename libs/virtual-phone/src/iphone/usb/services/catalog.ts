import type { Duplex } from 'node:stream';
import { z } from 'zod';
import type { Device } from '../../device.js';
import { readPlist, writePlist } from '../wire.js';
import { serveAfc } from './afc.js';
import { serveDiagnosticsRelay } from './diagnostics-relay.js';
import { serveInstallationProxy } from './installation-proxy.js';
import { serveSyslog } from './syslog.js';

interface Service {
  tls: boolean;
  serve(stream: Duplex, device: Device): Promise<void> | void;
}

const Command = z.object({ Command: z.string(), Name: z.string().default('') });

async function serveNotifications(stream: Duplex, device: Device): Promise<void> {
  const observed = new Set<string>();
  const relay = (Name: string): void => {
    if (observed.has(Name)) writePlist(stream, { Command: 'RelayNotification', Name });
  };
  device.on('notification', relay);
  try {
    for (;;) {
      const request = Command.parse(await readPlist(stream));
      if (request.Command === 'Shutdown') break;
      if (request.Command === 'ObserveNotification') observed.add(request.Name);
      if (request.Command === 'PostNotification') device.emit('notification', request.Name);
    }
  } finally {
    device.off('notification', relay);
  }
  writePlist(stream, { Command: 'ProxyDeath' });
  stream.end().resume();
}

/** go-ios asks this service about Developer Mode. It mounts no image. */
async function serveImageMounter(stream: Duplex, { developerMode }: Device): Promise<void> {
  for (;;) {
    const known = Command.parse(await readPlist(stream)).Command === 'QueryDeveloperModeStatus';
    writePlist(stream, known ? { DeveloperModeStatus: developerMode } : { Error: 'UnknownCommand' });
  }
}

/** What lockdown can start. */
export const SERVICES = new Map<string, Service>([
  ['com.apple.afc', { tls: false, serve: (stream, device) => serveAfc(stream, device.media) }],
  ['com.apple.crashreportcopymobile', { tls: true, serve: (stream, device) => serveAfc(stream, device.crashReports) }],
  ['com.apple.crashreportmover', { tls: true, serve: (stream) => void stream.end('ping\0').resume() }],
  ['com.apple.mobile.diagnostics_relay', { tls: true, serve: serveDiagnosticsRelay }],
  ['com.apple.mobile.installation_proxy', { tls: true, serve: serveInstallationProxy }],
  ['com.apple.mobile.mobile_image_mounter', { tls: true, serve: serveImageMounter }],
  ['com.apple.mobile.notification_proxy', { tls: true, serve: serveNotifications }],
  ['com.apple.syslog_relay', { tls: true, serve: serveSyslog }],
]);
