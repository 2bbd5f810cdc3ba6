import { Duplex } from 'node:stream';

export type Send = (command: 'OKAY' | 'WRTE' | 'CLSE', payload?: Buffer) => void;

/** One of a connection's streams. Each side sends its next WRTE only after an OKAY for the last. */
export class AdbStream extends Duplex {
  private acknowledge?: () => void;
  private owesOkay = false;

  constructor(
    private readonly send: Send,
    private readonly maxPayload: number,
  ) {
    super();
    this.on('error', () => this.destroy());
  }

  received(payload: Buffer): void {
    if (this.push(payload)) this.send('OKAY');
    else this.owesOkay = true;
  }

  acknowledged(): void {
    const next = this.acknowledge;
    this.acknowledge = undefined;
    next?.();
  }

  override _read(): void {
    if (this.owesOkay) this.send('OKAY');
    this.owesOkay = false;
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    this.sendFrom(Buffer.concat(writes.map(({ chunk }) => chunk)), done);
  }

  /** ADB has no half-closed streams. */
  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.send('CLSE');
    done(error);
  }

  private sendFrom(bytes: Buffer, done: () => void): void {
    if (bytes.length === 0) return done();
    this.acknowledge = () => this.sendFrom(bytes.subarray(this.maxPayload), done);
    this.send('WRTE', bytes.subarray(0, this.maxPayload));
  }
}
