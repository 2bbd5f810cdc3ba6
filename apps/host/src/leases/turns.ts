/** A phone does one thing at a time. This gives each piece of work its turn, in the order it came. */
export class Turns {
  private readonly waiting: Record<'first' | 'usual', (() => Promise<unknown>)[]> = { first: [], usual: [] };
  private last: Promise<unknown> = Promise.resolve();

  /** Work in the `first` line goes ahead of all usual work that has not begun. */
  take<Result>(work: () => Promise<Result>, line: 'first' | 'usual' = 'usual'): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting[line].push(() => Promise.resolve().then(work).then(resolve, reject));
      this.last = this.last.then(() => (this.waiting.first.shift() ?? this.waiting.usual.shift())?.());
    });
  }
}
