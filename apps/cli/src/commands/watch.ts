import { setTimeout as sleep } from 'node:timers/promises';
import { type FarmClient, FarmError } from '#client';
import type { ToolResult } from '#contract';
import { connect, type FarmOptions } from '../farm/credentials.js';
import type { PhoneChoice } from '../farm/leasing.js';
import { shellSession } from '../farm/shell-session.js';
import { interruption } from '../terminal/interruption.js';
import { outputClosed, printJsonLine } from '../terminal/output.js';
import { eventBetween, type SeenScreen } from './screen-changes.js';

const SHORTEST_PAUSE_MS = 250;

async function peek(farm: FarmClient, session: string, stop: AbortSignal): Promise<ToolResult> {
  try {
    return await farm.callTool(session, 'look', { peek: true }, stop);
  } catch (error) {
    if (!(error instanceof FarmError && error.isOutage)) throw error;
    return { isError: true, code: 'reconnecting', text: error.message };
  }
}

async function follow(farm: FarmClient, session: string, stop: AbortSignal): Promise<void> {
  let screen: SeenScreen | undefined;
  let lastError: string | undefined;
  for (;;) {
    const startedAt = performance.now();
    const { isError, code, text, data } = await peek(farm, session, stop);
    const at = new Date().toISOString();
    if (code === 'session_ended') return printJsonLine({ ok: true, at, type: 'end', text });
    if (isError && code !== lastError) printJsonLine({ ok: false, at, type: 'error', code, text });
    lastError = code;

    const seen = isError ? undefined : (data as SeenScreen | undefined);
    const event = seen && eventBetween(screen, seen);
    if (event) printJsonLine({ ok: true, at, ...event });
    screen = seen;
    // A phone serves one request at a time, so a slow one is left alone for longer.
    await sleep(Math.max(SHORTEST_PAUSE_MS, performance.now() - startedAt), undefined, { signal: stop });
  }
}

export async function watch(options: FarmOptions & PhoneChoice & { session?: string }): Promise<void> {
  const farm = connect(options);
  const stop = AbortSignal.any([interruption(), outputClosed]);
  const { session, isNew } = options.session
    ? { session: await farm.session(options.session), isNew: false }
    : await shellSession(farm, options, stop);
  try {
    await follow(farm, session.id, stop);
  } catch (error) {
    if (!stop.aborted) throw error;
    if (isNew) await farm.endSession(session.id);
  }
}
