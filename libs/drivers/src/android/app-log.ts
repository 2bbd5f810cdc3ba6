import type { Shell } from './adb/shell.js';
import { checkAppId } from './apps/packages.js';
import { type LogEntry, parseLogcat } from './output/logcat.js';

/** Android keeps its log, so nothing is asked of the phone until the lines are wanted. */
export async function readAppLog(shell: Shell, appId: string, lastMs: number): Promise<string[]> {
  const [now, running] = await Promise.all([shell.read('date', '+%s'), shell.read('pidof', checkAppId(appId))]);
  // By the phone's clock. logcat takes a time with a fraction for seconds since 1970, and a whole number for a count.
  const since = `${Number.parseInt(now) - Math.ceil(lastMs / 1000)}.000`;
  const read = async (...filter: string[]): Promise<LogEntry[]> =>
    parseLogcat(await shell.read('logcat', '-v', 'threadtime', '-t', since, ...filter));

  // A process that has died is known by the line with which the runtime reports its crash.
  const crash = (await read('-b', 'crash')).findLast(({ message }) => message.startsWith(`Process: ${appId}, PID: `));
  const pid = crash?.pid ?? /^\d+/.exec(running)?.[0];
  const entries = pid === undefined ? [] : await read(`--pid=${pid}`);
  return entries.map(({ time, level, tag, message }) => `${time} ${level} ${tag}: ${message}`);
}
