import type { Duplex } from 'node:stream';
import { z } from 'zod';
import type { Device } from '../../device.js';
import { type Message, readPlist, writePlist } from '../wire.js';

const Request = z.object({
  Request: z.string(),
  EntryClass: z.string().optional(),
  WaitForDisconnect: z.boolean().optional(),
});

/** The battery's registry entry. Its temperature is in hundredths of a degree. */
function powerSource({ phone }: Device): Message {
  const { level, charging, celsius } = phone.device.conditions.battery;
  return { CurrentCapacity: Math.round(level), IsCharging: charging, Temperature: Math.round(celsius * 100) };
}

export async function serveDiagnosticsRelay(stream: Duplex, device: Device): Promise<void> {
  const reboot = (): void => device.phone.faults.reboot();
  for (;;) {
    const request = Request.parse(await readPlist(stream));
    if (request.Request === 'IORegistry' && request.EntryClass === 'IOPMPowerSource') {
      writePlist(stream, { Status: 'Success', Diagnostics: { IORegistry: powerSource(device) } });
      continue;
    }
    writePlist(stream, { Status: ['Restart', 'Goodbye'].includes(request.Request) ? 'Success' : 'UnknownRequest' });
    if (request.Request !== 'Restart') continue;
    if (request.WaitForDisconnect) stream.once('close', reboot);
    else reboot();
  }
}
