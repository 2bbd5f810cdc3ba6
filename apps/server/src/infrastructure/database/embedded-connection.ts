// What the `pg` driver takes for a socket. Message formats: postgresql.org/docs/current/protocol-message-formats.html
import { Duplex } from 'node:stream';
import type { EmbeddedPostgres, PostgresThread } from './embedded-postgres.js';

function message(type: string, body: Buffer): Buffer {
  const header = Buffer.alloc(5, type);
  header.writeUInt32BE(body.length + 4, 1);
  return Buffer.concat([header, body]);
}

const AUTHENTICATED_AND_READY = Buffer.concat([message('R', Buffer.alloc(4)), message('Z', Buffer.from('I'))]);
const ROLLBACK = message('Q', Buffer.from('ROLLBACK\0'));

function typeOf(bytes: Buffer): string {
  return bytes.toString('latin1', 0, 1);
}

function splitMessages(bytes: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = start + 1 + bytes.readUInt32BE(start + 1);
    messages.push(bytes.subarray(start, end));
    start = end;
  }
  return messages;
}

/** Makes connections that share the one session: each keeps it from a transaction's start to its end. */
export function connectionsTo(postgres: EmbeddedPostgres): () => Duplex {
  const subscribers = new Set<Duplex>();
  return () => new EmbeddedConnection(postgres.current(), subscribers);
}

class EmbeddedConnection extends Duplex {
  private isGreeted = false;
  private unsent: Buffer[] = [];
  private endTurn?: () => void;
  private work: Promise<void> = Promise.resolve();
  /** Its transaction, locks and subscriptions end with the thread, so it must not go on in the next. */
  private readonly onFailure = (failure: Error): void => void this.destroy(failure);

  constructor(
    private readonly postgres: PostgresThread,
    private readonly subscribers: Set<Duplex>,
  ) {
    super();
    postgres.watchers.add(this.onFailure);
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  /** `pg` writes whole messages only. */
  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    if (this.isGreeted) for (const written of splitMessages(chunk)) this.accept(written);
    else this.push(AUTHENTICATED_AND_READY);
    this.isGreeted = true;
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.subscribers.delete(this);
    this.postgres.watchers.delete(this.onFailure);
    void this.work
      .then(() => this.endTurn && this.postgres.execute(new Uint8Array(ROLLBACK)))
      .catch(() => {})
      .then(() => {
        this.endTurn?.();
        done(error);
      });
  }

  private accept(written: Buffer): void {
    const type = typeOf(written);
    const isTerminate = type === 'X';
    if (isTerminate) return;
    const isStatement = type === 'Q' || type === 'P';
    if (isStatement && /^\0?\s*(--.*\n\s*)*LISTEN /.test(written.toString('latin1', 5, 2000)))
      this.subscribers.add(this);
    this.unsent.push(written);

    const expectsAnswer = type === 'Q' || type === 'S';
    if (!expectsAnswer) return;
    const request = new Uint8Array(Buffer.concat(this.unsent));
    this.unsent = [];
    this.work = this.work.then(() => this.exchange(request)).catch((error: Error) => void this.destroy(error));
  }

  private async exchange(request: Uint8Array): Promise<void> {
    if (this.postgres.failure) throw this.postgres.failure;
    this.endTurn ??= await this.postgres.takeTurn();
    const answers = splitMessages(await this.postgres.execute(request));

    for (const notification of answers.filter((answer) => typeOf(answer) === 'A')) {
      for (const listener of this.subscribers) listener.push(notification);
    }
    // After an error PGlite says ReadyForQuery twice, and `pg` would take the second for the next query's.
    const ready = answers.findLast((answer) => typeOf(answer) === 'Z');
    // After a PANIC, PGlite throws nothing and answers nothing, for good.
    if (!ready) throw await this.postgres.abandon();
    const isOutsideTransaction = ready.toString('latin1', 5) === 'I';
    if (isOutsideTransaction) {
      this.endTurn();
      this.endTurn = undefined;
    }
    const own = answers.filter((answer) => !['A', 'Z'].includes(typeOf(answer)));
    if (!this.destroyed) this.push(Buffer.concat([...own, ready]));
  }
}
