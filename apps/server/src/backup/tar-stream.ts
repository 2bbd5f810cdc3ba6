// The `tar` package packs and unpacks folders. A backup is made from neither, so only its headers and parser are used.
import { Header, Parser, Pax, type ReadEntry } from 'tar';
import { damaged, type Entry } from './format.js';

const BLOCK = 512;

/** Two empty blocks end an archive. */
export const END_OF_ARCHIVE = Buffer.alloc(2 * BLOCK);

export async function* packEntry({ path, bytes, content }: Entry): AsyncGenerator<Buffer> {
  const header = new Header({ path, size: bytes, type: 'File', mode: 0o600, uid: 0, gid: 0, mtime: new Date() });
  const block = Buffer.alloc(BLOCK);
  const isTooLongForHeader = header.encode(block);
  if (isTooLongForHeader) yield new Pax({ path, size: bytes }).encode();
  yield block;
  let written = 0;
  for await (const chunk of content) {
    written += chunk.length;
    yield chunk;
  }
  if (written !== bytes) throw new Error(`${path} changed while it was read.`);
  if (bytes % BLOCK > 0) yield Buffer.alloc(BLOCK - (bytes % BLOCK));
}

/** Headers, each followed by its content. The parser is synchronous, so no more is held than one chunk gives. */
async function* piecesOf(source: AsyncIterable<Buffer>): AsyncGenerator<ReadEntry | Buffer, void> {
  const pieces: (ReadEntry | Buffer)[] = [];
  let failure: Error | undefined;
  const parser = new Parser({ strict: true });
  parser.on('error', () => (failure ??= damaged('it is not a whole tar archive')));
  parser.on('ignoredEntry', () => (failure ??= damaged('it holds something other than files')));
  parser.on('entry', (entry: ReadEntry) => {
    pieces.push(entry);
    entry.on('data', (chunk) => pieces.push(chunk));
  });
  for await (const chunk of source) {
    parser.write(chunk);
    if (failure) throw failure;
    yield* pieces.splice(0);
  }
  parser.end();
  if (failure) throw failure;
  yield* pieces;
}

/** Also reads an archive that was gzipped. Each entry's content must be read before the next entry. */
export async function* unpack(source: AsyncIterable<Buffer>): AsyncGenerator<Entry> {
  const pieces = piecesOf(source);
  async function* contentOf(bytes: number): AsyncGenerator<Buffer> {
    for (let left = bytes; left > 0;) {
      const { value } = await pieces.next();
      if (!Buffer.isBuffer(value)) throw damaged('it is cut short');
      left -= value.length;
      yield value;
    }
  }
  for await (const piece of pieces) {
    if (Buffer.isBuffer(piece) || piece.type !== 'File') throw damaged('it holds something other than files');
    yield { path: piece.path, bytes: piece.size, content: contentOf(piece.size) };
  }
}
