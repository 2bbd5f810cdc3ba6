import { createHash } from 'node:crypto';
import type { Entry } from './format.js';

/** One SHA-256 over the names, sizes and contents of entries, in order. */
export class Checksum {
  private readonly hash = createHash('sha256');

  /** The same entry, which is added as it is read. */
  through(entry: Entry): Entry {
    const { hash } = this;
    hash.update(JSON.stringify([entry.path, entry.bytes]));
    async function* content(): AsyncGenerator<Buffer> {
      for await (const chunk of entry.content) {
        hash.update(chunk);
        yield chunk;
      }
    }
    return { ...entry, content: content() };
  }

  digest(): string {
    return this.hash.digest('hex');
  }
}
