import { createReadStream, statSync } from 'node:fs';
import { restore as restoreInto } from '../../../server/src/backup/offline.js';
import { readArchive } from '../../../server/src/backup/read-archive.js';
import { dataFolder, type FarmOptions } from '../farm/credentials.js';
import { serverFolder } from '../farm/folder.js';
import { pasteable } from '../installation.js';
import { UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';
import { interruption } from '../terminal/interruption.js';
import { print, printJson } from '../terminal/output.js';
import { describeContents, summaryJson } from './summary.js';

interface RestoreOptions extends FarmOptions {
  vaultKey?: string;
  withoutVault?: boolean;
  check?: boolean;
  json?: boolean;
}

const KEY_FILE_BYTES = 4096;

export async function restore(file: string, options: RestoreOptions): Promise<void> {
  if (file === '-' || !statSync(file).isFile()) throw new UserError('An archive is read twice, so give it as a file.');
  const signal = interruption();
  async function* open(): AsyncGenerator<Buffer> {
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
      if (signal.aborted) throw new UserError('It was interrupted, and nothing was restored.');
      yield chunk;
    }
  }
  const folder = dataFolder(options);
  const { check, withoutVault } = options;
  const vaultKey = options.vaultKey && (await readUserFile(options.vaultKey, KEY_FILE_BYTES)).toString().trim();
  const summary = check
    ? await readArchive(open())
    : await restoreInto({ dataDir: serverFolder(folder), open, vaultKey, withoutVault });

  if (options.json) return printJson(summaryJson(summary));
  if (check) return print(`The archive is whole: ${describeContents(summary)}.`);
  print(`Restored ${describeContents(summary)}.`);
  if (withoutVault && summary.manifest.vaultKeyId) {
    print('Its secrets stay sealed until the server has their key. If that is lost, run `tapyard vault reset`.');
  }
  const command = pasteable(process.env.DATABASE_URL ? 'server' : 'up', '--data', folder);
  print(`Stop the farm that it came from, and start this one with the same environment:\n  ${command}`);
}
