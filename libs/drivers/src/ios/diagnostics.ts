import type { AttachedDevice } from '../attached-device.js';

export interface SyslogLine {
  /** As the device wrote it: in its own time zone, and on a phone without the year. */
  time: string;
  process?: string;
  pid?: number;
  level?: string;
  message: string;
}

export interface Diagnostics {
  /** Hands over each new line. Resolves when `signal` aborts or the device ends the log. */
  followSyslog(onLine: (line: SyslogLine) => void, signal: AbortSignal): Promise<void>;
  /** Their names, sorted. */
  crashReports(): Promise<string[]>;
  readCrashReport(name: string): Promise<string>;
}

/** Of an iPhone or a simulator. Other devices have none. */
export function iosDiagnosticsOf(device: AttachedDevice): Diagnostics | undefined {
  return device.facts.platform === 'ios' ? (device as { diagnostics?: Diagnostics }).diagnostics : undefined;
}

const TIME = /^(\w{3} [ \d]\d \d\d:\d\d:\d\d|\d{4}-\d\d-\d\d [\d:.]+[+-]\d{4}) +(.*)$/s;
/** `host process(library)[pid] (subsystem) <Level>: message`, of which the host, process and pid are always there. */
const SENDER = /^\S+ ([^[(]{1,200})(?:\([^[]{0,200}\))?\[(\d+)\](?: \([^:]{0,300}\))?(?: <(\w+)>)?: ?(.*)$/s;

/** Reads a log line by line. A line without a time goes on with the message before it, and has that one's sender. */
export function syslogReader(onLine: (line: SyslogLine) => void): (text: string) => void {
  let last: SyslogLine | undefined;
  return (text) => {
    const [, time, rest = ''] = TIME.exec(text) ?? [];
    if (time === undefined) {
      if (last && text) onLine({ ...last, message: text });
      return;
    }
    const [, process, pid, level, message = rest] = SENDER.exec(rest) ?? [];
    last = { time, process, pid: pid === undefined ? undefined : Number(pid), level, message };
    onLine(last);
  };
}
