import { setTimeout as sleep } from 'node:timers/promises';
import { FarmError } from '#client';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';

const LONGEST_OUTAGE_MS = 120_000;
const RETRY_MS = 500;

/** Asks again through a restart of the server or its database. Only for requests that are safe to repeat. */
export async function despiteOutage<Answer>(ask: () => Promise<Answer>, stop: AbortSignal): Promise<Answer> {
  let giveUpAt: number | undefined;
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      stop.throwIfAborted();
      const isOverdue = error instanceof Error && error.name === 'TimeoutError';
      if (!isOverdue && !(error instanceof FarmError && error.isOutage)) throw error;
      if (giveUpAt === undefined) warn('The farm is not answering. Trying again…');
      giveUpAt ??= performance.now() + LONGEST_OUTAGE_MS;
      if (performance.now() > giveUpAt) throw new UserError('The farm did not come back.', 'unreachable');
      await sleep(RETRY_MS, undefined, { signal: stop });
    }
  }
}
