import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import writeFileAtomic from 'write-file-atomic';
import { codeOf } from '#lifecycle';
import { type ObjectKey, ObjectStore } from './object-store.js';

export class FolderStore extends ObjectStore {
  constructor(private readonly dataDir: string) {
    super();
  }

  async put(key: ObjectKey, content: Buffer): Promise<void> {
    await fs.mkdir(dirname(this.pathOf(key)), { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.pathOf(key), content);
  }

  async get(key: ObjectKey): Promise<Buffer | undefined> {
    try {
      return await fs.readFile(this.pathOf(key));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  async putFile(key: ObjectKey, file: string): Promise<void> {
    await fs.mkdir(dirname(this.pathOf(key)), { recursive: true, mode: 0o700 });
    await fs.rename(file, this.pathOf(key));
  }

  async read(key: ObjectKey): Promise<Readable> {
    return (await fs.open(this.pathOf(key))).createReadStream();
  }

  remove(key: ObjectKey): Promise<void> {
    return fs.rm(this.pathOf(key), { force: true });
  }

  check(): Promise<void> {
    return fs.access(this.dataDir, fs.constants.W_OK);
  }

  private pathOf(key: ObjectKey): string {
    return join(this.dataDir, 'objects', key);
  }
}
