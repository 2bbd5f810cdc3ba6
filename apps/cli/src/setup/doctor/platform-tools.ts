import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SetupContext } from '#ios-setup';
import { UserError } from '../../terminal/failure.js';
import { unpackArchive } from '../archive.js';

const GOOGLE = 'https://dl.google.com/android/repository';

export interface PlatformToolsOptions {
  platformTools?: string;
  sha256?: string;
}

export function platformToolsUrl(): string {
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  return process.env.TAPYARD_PLATFORM_TOOLS_URL || `${GOOGLE}/platform-tools-latest-${system}.zip`;
}

/** With neither a file nor a digest there is nothing safe to do, and the adb check gives the remedy. */
export async function installPlatformTools(
  { dataDir, say }: SetupContext,
  options: PlatformToolsOptions,
): Promise<void> {
  const { platformTools: file, sha256 } = options;
  const source = file ? { file, sha256 } : sha256 && { url: platformToolsUrl(), sha256 };
  if (!source) return;
  const target = join(dataDir, 'platform-tools');
  await unpackArchive(source, target, (unpacked) => {
    const folder = join(unpacked, 'platform-tools');
    const adb = process.platform === 'win32' ? 'adb.exe' : 'adb';
    if (!existsSync(join(folder, adb))) throw new UserError(`That zip holds no platform-tools/${adb}.`);
    return folder;
  });
  say(`Installed adb in ${target}`);
}
