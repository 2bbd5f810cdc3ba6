import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROGRAM = process.platform === 'win32' ? 'adb.exe' : 'adb';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The user's own adb comes before the one that Tapyard fetched, because two versions end each other's servers. */
export function findAdb({ dataDir, env }: { dataDir: string; env: NodeJS.ProcessEnv }): string | undefined {
  const searchPath = (env.PATH ?? env.Path ?? '').split(delimiter);
  return [
    env.TAPYARD_ADB,
    env.ANDROID_HOME && join(env.ANDROID_HOME, 'platform-tools', PROGRAM),
    ...searchPath.map((folder) => folder && join(folder, PROGRAM)),
    join(dataDir, 'platform-tools', PROGRAM),
  ].find((file) => file && isProgram(file));
}
