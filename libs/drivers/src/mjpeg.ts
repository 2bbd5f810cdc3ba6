import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '#contract';

const RECONNECT_MS = 1000;
const LONGEST_HEADER = 4096;

/**
 * Cuts a multipart stream into its JPEG frames. It goes by Content-Length alone, because WebDriverAgent's declared
 * boundary and its delimiter line do not agree as MIME says they should (FBMjpegServer.m).
 */
export async function* framesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = [];
  let held = 0;
  let frameLength: number | undefined;
  for await (const chunk of stream) {
    chunks.push(chunk);
    held += chunk.length;
    while (held > 0 && held >= (frameLength ?? 0)) {
      const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      let used: number;
      if (frameLength === undefined) {
        const header = /content-length: *(\d+)\r\n(?:.+\r\n)*\r\n/i.exec(bytes.toString('latin1', 0, LONGEST_HEADER));
        if (!header && held >= LONGEST_HEADER) throw new Error('This is no MJPEG stream.');
        if (!header) break;
        frameLength = Number(header[1]);
        if (frameLength > LIMITS.pictureBytes) throw new Error('A frame is too large.');
        used = header.index + header[0].length;
      } else {
        yield bytes.subarray(0, frameLength);
        used = frameLength;
        frameLength = undefined;
      }
      chunks = [bytes.subarray(used)];
      held -= used;
    }
  }
}

/** Follows a picture stream until `signal` aborts. A lost stream is silent until it is back, and is never an error. */
export async function followMjpeg(
  connect: () => Promise<Duplex>,
  onFrame: (jpeg: Buffer) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const socket = await connect().catch(() => undefined);
    const hangUp = (): void => void socket?.destroy();
    signal.addEventListener('abort', hangUp);
    try {
      if (socket && !signal.aborted) {
        // The server starts once it has been sent anything at all.
        socket.write('GET / HTTP/1.0\r\n\r\n');
        for await (const frame of framesOf(socket)) onFrame(frame);
      }
    } catch {
      // Settling falls back on the tree meanwhile.
    } finally {
      signal.removeEventListener('abort', hangUp);
      hangUp();
    }
    await sleep(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
  }
}
