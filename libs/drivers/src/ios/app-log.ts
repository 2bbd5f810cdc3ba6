import type { Backend } from './backend.js';

const LINES_KEPT = 100;

/** iOS hands over only the lines that are written while someone listens, and names a process by its executable. */
export class AppLogs {
  private readonly executables = new Map<string, string>();

  constructor(private readonly backend: Backend) {}

  async watch(appId: string, signal: AbortSignal): Promise<() => Promise<string[]>> {
    const { apps, diagnostics } = this.backend;
    const lines: string[] = [];
    const executable = this.executables.get(appId) ?? (await apps?.executableOf(appId));
    if (executable !== undefined && !signal.aborted) {
      this.executables.set(appId, executable);
      const following = diagnostics?.followSyslog(({ time, process, level, message }) => {
        if (process !== executable) return;
        lines.push([time, level, message].filter(Boolean).join(' '));
        if (lines.length > LINES_KEPT) lines.shift();
      }, signal);
      // A log that breaks off still has its lines so far.
      following?.catch(() => undefined);
    }
    return () => Promise.resolve([...lines]);
  }
}
