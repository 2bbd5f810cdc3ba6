import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lockFolder, replaceFileSync, Teardown } from '#lifecycle';
import { UserError } from '../terminal/failure.js';
import { type Credentials, credentialsFile, readCredentials } from './credentials.js';

export function serverFolder(dataFolder: string): string {
  return join(dataFolder, 'server');
}

/**
 * The data folder of a farm that this process runs. The server keeps its own files in a subfolder, so that
 * `credentials.json` at the top can mean that the whole farm is ready: it is written last, and removed first.
 */
export class FarmFolder {
  readonly serverDir: string;
  readonly hostDir: string;
  private readonly phonesFile: string;
  private readonly lock = new Teardown();

  private constructor(readonly path: string) {
    this.serverDir = serverFolder(path);
    this.hostDir = join(path, 'host');
    this.phonesFile = join(path, 'virtual.json');
  }

  /** Holds the folder while `run` runs. */
  static async use(path: string, run: (folder: FarmFolder) => Promise<void>): Promise<void> {
    const folder = new FarmFolder(path);
    try {
      await lockFolder(path, 'farm', folder.lock);
      folder.lock.add(() => folder.withdraw());
      folder.withdraw();
      await run(folder);
    } finally {
      await folder.lock.run();
    }
  }

  serverCredentials(): Credentials {
    const credentials = readCredentials(this.serverDir);
    if (!credentials) throw new UserError(`${credentialsFile(this.serverDir)} was removed. Start the farm again.`);
    return credentials;
  }

  announce(): void {
    write(credentialsFile(this.path), this.serverCredentials());
  }

  listPhones(phones: { name: string; controlUrl: string }[]): void {
    write(this.phonesFile, phones);
  }

  withdraw(): void {
    for (const file of [credentialsFile(this.path), this.phonesFile]) rmSync(file, { force: true });
  }
}

function write(file: string, value: unknown): void {
  replaceFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}
