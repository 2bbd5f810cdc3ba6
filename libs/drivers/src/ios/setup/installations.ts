// A phone does not say how its copy of the runner was signed, so the one that setup saw running is noted here.
import { join } from 'node:path';
import { z } from 'zod';
import { keep, readKept } from './setup-files.js';

const installationSchema = z.object({ build: z.string(), endsAt: z.coerce.date() });
type Installation = z.infer<typeof installationSchema>;

function fileOf(dataDir: string): string {
  return join(dataDir, 'ios', 'installations.json');
}

/** By UDID. */
export async function readInstallations(dataDir: string): Promise<Record<string, Installation>> {
  return (await readKept(fileOf(dataDir), z.record(z.string(), installationSchema))) ?? {};
}

export async function noteInstallation(dataDir: string, udid: string, installation: Installation): Promise<void> {
  await keep(fileOf(dataDir), { ...(await readInstallations(dataDir)), [udid]: installation });
}
