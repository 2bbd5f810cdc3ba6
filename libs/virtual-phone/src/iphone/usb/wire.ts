import type { Duplex } from 'node:stream';
import { build, buildBinary, parse, type PlistValue } from 'plist';
import { z } from 'zod';

export type Message = Record<string, PlistValue>;

const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export const bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value));

/** Takes nothing beyond `length`, so that the rest of the stream can go to TLS or to a port. Rejects at the end. */
export async function readExactly(stream: Duplex, length: number): Promise<Buffer> {
  if (length < 0 || length > MAX_MESSAGE_BYTES) throw new Error(`A message cannot have ${length} bytes.`);
  if (length === 0) return Buffer.alloc(0);
  return new Promise((resolve, reject) => {
    const stopListening = (): void => void stream.off('readable', take).off('close', ended);
    const ended = (): void => {
      stopListening();
      reject(new Error('The connection ended.'));
    };
    const take = (): void => {
      const chunk = stream.read(length) as Buffer | null;
      if (!chunk) return;
      if (chunk.length < length) return ended();
      stopListening();
      resolve(chunk);
    };
    stream.on('readable', take).on('close', ended);
    if (stream.destroyed) ended();
    else take();
  });
}

export function xmlPlist(message: Message): Buffer {
  return Buffer.from(build(message));
}

/** Lockdown and its services put a big-endian length before each plist, which may be XML or binary. */
export async function readPlist(stream: Duplex): Promise<unknown> {
  const header = await readExactly(stream, 4);
  return parse(await readExactly(stream, header.readUInt32BE()));
}

export function writePlist(stream: Duplex, message: Message, format: 'xml' | 'binary' = 'xml'): void {
  const body = format === 'xml' ? xmlPlist(message) : buildBinary(message);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  stream.write(Buffer.concat([header, body]));
}

/** Apple's daemons hang up on what they cannot read. */
export function hangUpAfter(stream: Duplex, conversation: Promise<void> | void): void {
  stream.on('error', () => stream.destroy());
  conversation?.catch(() => stream.destroy());
}
