import { setTimeout as sleep } from 'node:timers/promises';
import type { StepResult } from '#contract';
import type { Phone } from './phone.js';

const LINES_KEPT = 40;
const LONGEST_LINE = 500;
/** The verdict matters more than its log. */
const PATIENCE_MS = 3000;

/** Gives each failed step of a script the last lines that its app has logged. No step waits for that. */
export class AppLog {
  private readonly ended = new AbortController();
  private readonly watching?: Promise<(() => Promise<string[]>) | undefined>;
  private told = Promise.resolve();

  constructor(
    private readonly phone: Phone,
    app: string | undefined,
    private readonly onStep: (step: StepResult) => void,
  ) {
    // A log holds much that no screen shows, so a person's own phone keeps it.
    if (app === undefined || phone.workspace.isPersonal() || !phone.scope.allows({ id: app })) return;
    this.watching = phone.driver.watchLog?.(app, this.ended.signal).catch(() => undefined);
  }

  /** Hands steps on in the order in which they came. */
  tell(step: StepResult): void {
    const reading = step.status === 'failed' ? this.lastLines() : undefined;
    this.told = this.told.then(async () => {
      const log = await reading;
      this.onStep(log?.length ? { ...step, log } : step);
    });
  }

  async close(): Promise<void> {
    await this.told.finally(() => this.ended.abort());
  }

  private async lastLines(): Promise<string[]> {
    const late = sleep(PATIENCE_MS, undefined, { signal: this.ended.signal });
    const lines = await Promise.race([this.watching?.then((read) => read?.()), late]).catch(() => undefined);
    // Masked before it is cut, since half a secret would not be known.
    return (lines ?? []).slice(-LINES_KEPT).map((line) => this.phone.secrets.mask(line).slice(0, LONGEST_LINE));
  }
}
