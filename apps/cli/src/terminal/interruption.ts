import { once } from 'node:events';

/**
 * Aborts on Ctrl-C, a polite kill or a closed terminal, which from now on no longer end the process. A second signal
 * does not force an exit, because `npm start` passes on the Ctrl-C that its child has already had.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}

export async function whenAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
