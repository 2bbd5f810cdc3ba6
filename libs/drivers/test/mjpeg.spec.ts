import fc from 'fast-check';
import { framesOf } from '../src/mjpeg.js';

const OPENING = 'HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n';

const part = (frame) =>
  Buffer.concat([
    Buffer.from(`--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: ${frame.length}\r\n\r\n`),
    frame,
    Buffer.from('\r\n\r\n'),
  ]);

async function read(chunks) {
  const frames = [];
  for await (const frame of framesOf(chunks)) frames.push(frame.toString('hex'));
  return frames;
}

it('gives back each frame however the stream is cut, even one that looks like a header', async () => {
  const frame = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 6000, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.constant(part(Buffer.from('inner'))),
  );
  const cuts = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(frame, { maxLength: 5 }), cuts, async (frames, sizes) => {
      const bytes = Buffer.concat([Buffer.from(OPENING), ...frames.map(part)]);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
        chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
      }
      expect(await read(chunks)).toEqual(frames.map((it) => it.toString('hex')));
    }),
    { seed: 9100, numRuns: 60 },
  );
});

it('refuses what is no stream, and a frame past the limit', async () => {
  await expect(read([Buffer.alloc(5000, 'x')])).rejects.toThrow(/no MJPEG/);
  await expect(read([Buffer.from('Content-Length: 999999999\r\n\r\n')])).rejects.toThrow(/too large/);
});
