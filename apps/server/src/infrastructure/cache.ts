import { LRUCache } from 'lru-cache';
import type { Cluster, Subject } from './cluster.js';

interface Entry<Value> {
  value: Promise<Value | null>;
  loadedAt: number;
}

/** An announcement may be lost, so an entry of this age is loaded again, behind the caller's back. */
const REFRESH_MS = 5000;

/** Rows that a tool call needs without waiting for a query. An announcement drops an entry on every copy. */
export class RowCache<Value> {
  private readonly entries = new LRUCache<string, Entry<Value>>({ max: 20_000 });

  constructor(
    cluster: Cluster,
    subject: Subject,
    private readonly load: (key: string) => Promise<Value | null>,
    private readonly isWorthKeeping: (value: Value) => boolean = () => true,
  ) {
    cluster.subscribe<string>(subject, (key) => this.entries.delete(key));
    cluster.subscribe('everything', () => this.entries.clear());
  }

  get(key: string): Promise<Value | null> {
    const entry = this.entries.get(key) ?? this.add(key);
    if (Date.now() - entry.loadedAt > REFRESH_MS) this.refresh(key, entry);
    return entry.value;
  }

  /** As the rows stand now. An entry that is there stays, since a call must not have to wait for its successor. */
  fresh(key: string): Promise<Value | null> {
    return this.entries.has(key) ? this.load(key) : this.add(key).value;
  }

  /** Loads the entry ahead of its first use. */
  prime(key: string): void {
    if (!this.entries.has(key)) this.add(key);
  }

  private add(key: string): Entry<Value> {
    const entry = { value: this.load(key), loadedAt: Date.now() };
    this.entries.set(key, entry);
    const drop = (): void => {
      if (this.entries.peek(key) === entry) this.entries.delete(key);
    };
    entry.value.then((value) => (value !== null && this.isWorthKeeping(value)) || drop(), drop);
    return entry;
  }

  private refresh(key: string, entry: Entry<Value>): void {
    entry.loadedAt = Date.now();
    this.load(key).then(
      (value) => (entry.value = Promise.resolve(value)),
      // While the database is away, live sessions go on with what is known.
      () => {},
    );
  }
}
