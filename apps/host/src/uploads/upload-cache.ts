import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LIMITS, ToolError, type Upload } from '#contract';

const CACHE_BYTES = 2 * LIMITS.uploadBytes;
const PARTIAL = 'partial-';

/** Uploads on the host's disk, by hash. The ones used longest ago make room, unless they are in use. */
export class UploadCache {
  private readonly inUse: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly mostBytes = CACHE_BYTES,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      if (name.startsWith(PARTIAL)) rmSync(join(folder, name));
    }
  }

  async use<Result>(
    upload: Upload,
    fetch: () => AsyncIterable<Buffer>,
    work: (file: string) => Promise<Result>,
  ): Promise<Result> {
    const file = join(this.folder, upload.sha256);
    this.inUse.push(file);
    try {
      if (!existsSync(file)) await this.add(upload, fetch(), file);
      utimesSync(file, new Date(), new Date());
      return await work(file);
    } finally {
      this.inUse.splice(this.inUse.indexOf(file), 1);
      this.makeRoom(0);
    }
  }

  private async add({ name, bytes, sha256 }: Upload, content: AsyncIterable<Buffer>, file: string): Promise<void> {
    this.makeRoom(bytes);
    const partial = join(this.folder, PARTIAL + randomUUID());
    const hash = createHash('sha256');
    async function* hashed(): AsyncGenerator<Buffer> {
      for await (const chunk of content) {
        hash.update(chunk);
        yield chunk;
      }
    }
    try {
      await pipeline(hashed, createWriteStream(partial, { mode: 0o600, flush: true }));
      if (hash.digest('hex') !== sha256) {
        throw new ToolError('stale', `The upload "${name}" was replaced or damaged on its way. Try again.`);
      }
      // Another lease may have fetched it meanwhile, and Windows does not replace a file that is open.
      if (!existsSync(file)) await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
  }

  private makeRoom(bytes: number): void {
    const names = readdirSync(this.folder).filter((name) => !name.startsWith(PARTIAL));
    const files = names.map((name) => join(this.folder, name)).map((file) => ({ file, ...statSync(file) }));
    let total = files.reduce((sum, { size }) => sum + size, bytes);
    for (const { file, size } of files.sort((first, second) => first.mtimeMs - second.mtimeMs)) {
      if (total <= this.mostBytes || this.inUse.includes(file)) continue;
      rmSync(file);
      total -= size;
    }
  }
}
