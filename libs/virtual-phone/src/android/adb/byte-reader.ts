import type { Readable } from 'node:stream';

/** Reads a stream in pieces of the sizes that a protocol asks for. */
export class ByteReader {
  private readonly chunks: AsyncIterator<Buffer, undefined>;
  private rest?: Buffer;

  constructor(stream: Readable) {
    // A reply may still be on its way out when the input ends.
    this.chunks = stream.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer, undefined>;
  }

  /** Whatever has arrived, up to `most` bytes; undefined once the stream has ended or been cut. */
  async some(most = Infinity): Promise<Buffer | undefined> {
    const chunk = this.rest ?? (await this.chunks.next().catch(() => undefined))?.value;
    if (!chunk || chunk.length <= most) {
      this.rest = undefined;
      return chunk;
    }
    this.rest = chunk.subarray(most);
    return chunk.subarray(0, most);
  }

  /** Shorter than `size` only when the stream ended first. */
  async upTo(size: number): Promise<Buffer> {
    const pieces: Buffer[] = [];
    for (let missing = size; missing > 0;) {
      const piece = await this.some(missing);
      if (!piece) break;
      pieces.push(piece);
      missing -= piece.length;
    }
    return Buffer.concat(pieces);
  }

  async exactly(size: number): Promise<Buffer | undefined> {
    const bytes = await this.upTo(size);
    return bytes.length === size ? bytes : undefined;
  }
}
