import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, replaceFile } from '#lifecycle';
import { requireRoom } from '../disk-full.js';
import { type ObjectFolder, type ObjectKey, ObjectStore, type StoredObject } from './object-store.js';

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

export class FolderStore extends ObjectStore {
  constructor(private readonly dataDir: string) {
    super();
  }

  async put(key: ObjectKey, content: Buffer): Promise<void> {
    await requireRoom(this.dataDir, content.length);
    await fs.mkdir(dirname(this.pathOf(key)), { recursive: true, mode: 0o700 });
    await replaceFile(this.pathOf(key), content);
  }

  get(key: ObjectKey): Promise<Buffer | undefined> {
    return fs.readFile(this.pathOf(key)).catch(unlessMissing);
  }

  async putFile(key: ObjectKey, file: string): Promise<void> {
    await requireRoom(this.dataDir);
    await fs.mkdir(dirname(this.pathOf(key)), { recursive: true, mode: 0o700 });
    await fs.rename(file, this.pathOf(key));
  }

  async read(key: ObjectKey): Promise<Readable> {
    return (await fs.open(this.pathOf(key))).createReadStream();
  }

  async open(key: ObjectKey): Promise<StoredObject | undefined> {
    const file = await fs.open(this.pathOf(key)).catch(unlessMissing);
    return file && { bytes: (await file.stat()).size, content: file.createReadStream() };
  }

  async *list(folder: ObjectFolder): AsyncIterable<ObjectKey> {
    const entries = await fs.readdir(this.pathOf(folder), { withFileTypes: true }).catch(unlessMissing);
    for (const entry of entries ?? []) {
      const key = (folder + entry.name) as ObjectKey;
      if (entry.isDirectory()) yield* this.list(`${key}/`);
      else yield key;
    }
  }

  removeFolder(folder: ObjectFolder): Promise<void> {
    return fs.rm(this.pathOf(folder), { recursive: true, force: true });
  }

  remove(key: ObjectKey): Promise<void> {
    return fs.rm(this.pathOf(key), { force: true });
  }

  async check(): Promise<void> {
    await fs.access(this.dataDir, fs.constants.W_OK);
    await requireRoom(this.dataDir);
  }

  private pathOf(key: ObjectKey): string {
    return join(this.dataDir, 'objects', key);
  }
}
