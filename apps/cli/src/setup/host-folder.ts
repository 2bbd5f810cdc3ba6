import { existsSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { lockFolder, Teardown } from '#lifecycle';
import { dataFolder, type FarmOptions, readCredentials } from '../farm/credentials.js';
import { pasteable } from '../installation.js';

export interface FolderOptions extends FarmOptions {
  hostData?: string;
}

/** Where the host that serves this computer's phones keeps its files. */
export interface HostFolder {
  path: string;
  /** The folder of `tapyard up`, when that runs the host. */
  farm?: string;
}

function joinsAnotherFarm(folder: string): boolean {
  const url = process.env.TAPYARD_URL?.trim().replace(/\/+$/, '');
  return Boolean(url) && url !== readCredentials(folder)?.url;
}

function hasHeldHost(folder: string): boolean {
  return existsSync(join(folder, 'host.json'));
}

/** The folders that `tapyard host` has taken by default. */
function loneHosts(folder: string): string[] {
  const hosts = join(folder, 'hosts');
  const entries = existsSync(hosts) ? readdirSync(hosts, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(hosts, name));
}

export function findHostFolder(options: FolderOptions): HostFolder {
  if (options.hostData) return { path: resolve(options.hostData) };
  const folder = dataFolder(options);
  if (hasHeldHost(folder)) return { path: folder };

  const underUp = { path: join(folder, 'host'), farm: folder };
  const [first, ...others] = loneHosts(folder);
  const runsAlone = (!options.data && joinsAnotherFarm(folder)) || (first && !hasHeldHost(underUp.path));
  if (!runsAlone) return underUp;
  return { path: first && others.length === 0 ? first : join(folder, 'hosts', encodeURIComponent(hostname())) };
}

export function allHostFolders(options: FarmOptions): string[] {
  const folder = dataFolder(options);
  return [join(folder, 'host'), ...loneHosts(folder)];
}

/** A setup or doctor command that means this folder in any shell. */
export function commandFor({ path, farm }: HostFolder, ...args: string[]): string {
  return pasteable(...args, ...(farm ? ['--data', farm] : ['--host-data', path]));
}

/** Two runs at once could each make a key, and have a certificate issued for it. The host may keep running. */
export async function whileAlone<T>({ path }: HostFolder, run: () => Promise<T>): Promise<T> {
  const lock = new Teardown();
  try {
    await lockFolder(path, 'setup', lock);
    return await run();
  } finally {
    await lock.run();
  }
}
