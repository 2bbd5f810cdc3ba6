import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, StartupError } from './startup-error.js';
import type { Teardown } from './teardown.js';

/** A socket's path may hold about 100 bytes (`sun_path`). */
const LONGEST_SOCKET_FOLDER = 80;

/** Creates a data folder, and keeps any other `holder` out of it until the teardown. */
export async function lockFolder(
  dataDir: string,
  holder: 'farm' | 'host' | 'setup',
  teardown: Teardown,
): Promise<void> {
  try {
    const locks = join(dataDir, `${holder}.lock`);
    await fs.mkdir(locks, { recursive: true, mode: 0o700 });
    await fs.access(dataDir, fs.constants.W_OK);
    const isOurs = await (process.platform === 'win32' ? lockByPipe(locks, teardown) : lockBySocket(locks, teardown));
    if (isOurs) return;
  } catch (error) {
    throw new StartupError(
      `The data folder ${dataDir} cannot be written (${codeOf(error)}): fix that, or choose another with --data.`,
    );
  }
  throw new StartupError(
    `The data folder ${dataDir} is in use by a running ${holder}: stop that one, or choose another folder with --data.`,
  );
}

/**
 * The lock is a listening socket, because the kernel ends it with its process: there is no age to wait out and no
 * pid to mistake. Each starter listens before it looks for others, so two can never both miss each other.
 */
async function lockBySocket(locks: string, teardown: Teardown): Promise<boolean> {
  const own = randomBytes(5).toString('hex');
  const folder = Buffer.byteLength(locks) > LONGEST_SOCKET_FOLDER ? join(tmpdir(), `tapyard-${own}`) : locks;
  if (folder !== locks) await fs.symlink(locks, folder);
  try {
    await listenAt(join(folder, own), teardown);
    teardown.add(() => removeSocket(join(locks, own)));
    for (const other of await fs.readdir(locks)) {
      if (other === own) continue;
      if (await answers(join(folder, other))) return false;
      await removeSocket(join(locks, other));
    }
    return true;
  } finally {
    if (folder !== locks) await fs.unlink(folder);
  }
}

/** Not `fs.rm`: after its `lstat` of a socket, Node 20's next `realpathSync`, and so an import, misses symlinks. */
async function removeSocket(path: string): Promise<void> {
  await fs.unlink(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
}

/** Windows has named pipes instead, and lets one process hold a name. */
async function lockByPipe(locks: string, teardown: Teardown): Promise<boolean> {
  const digest = createHash('sha256').update(await fs.realpath(locks));
  try {
    await listenAt(`\\\\.\\pipe\\tapyard-${digest.digest('hex')}`, teardown);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') return false;
    throw error;
  }
}

async function listenAt(path: string, teardown: Teardown): Promise<void> {
  const server = createServer((socket) => socket.destroy()).listen(path);
  await once(server, 'listening');
  teardown.add(() => server.close());
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(codeOf(error));
  } finally {
    socket.destroy();
  }
}
