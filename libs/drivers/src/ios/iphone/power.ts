// The requests are go-ios's (ios/diagnostics).
import { z } from 'zod';
import { ToolError } from '#contract';
import { plistServiceOn } from './library.js';
import type { Lockdown } from './lockdown.js';

const registrySchema = z.object({ Diagnostics: z.object({ IORegistry: z.object({ Temperature: z.number() }) }) });
const successSchema = z.object({ Status: z.literal('Success') });

function askRelay(lockdown: Lockdown, request: object): Promise<unknown> {
  return lockdown.withService('com.apple.mobile.diagnostics_relay', (socket) =>
    plistServiceOn(socket).sendPlistAndReceive(request),
  );
}

/** Undefined for a phone that does not tell. It is given in hundredths of a degree. */
export async function batteryCelsius(lockdown: Lockdown): Promise<number | undefined> {
  const answer = await askRelay(lockdown, { Request: 'IORegistry', EntryClass: 'IOPMPowerSource' }).catch(
    () => undefined,
  );
  const hundredths = registrySchema.safeParse(answer).data?.Diagnostics.IORegistry.Temperature;
  return hundredths === undefined ? undefined : Math.round(hundredths / 10) / 10;
}

/** The phone goes down once this connection has closed. */
export async function restart(lockdown: Lockdown): Promise<void> {
  const answer = await askRelay(lockdown, { Request: 'Restart', WaitForDisconnect: true });
  if (!successSchema.safeParse(answer).success) throw new ToolError('not_actionable', 'The phone refused to restart.');
}
