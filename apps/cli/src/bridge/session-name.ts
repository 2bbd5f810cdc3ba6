import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface SessionName {
  name: string;
  /** Called once the session is over, so that no later bridge looks for it. */
  forget(): void;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/**
 * The name under which this bridge asks for its session: that of a crashed bridge of the same `kind`, or a new one.
 * Each bridge keeps an empty file, `kind.name.pid`. Taking over is a rename, which only one of several can win.
 */
export function claimSessionName(folder: string, kind: string): SessionName {
  const fileOf = (name: string): string => join(folder, `${kind}.${name}.${process.pid}`);
  const claimed = (name: string): SessionName => ({ name, forget: () => rmSync(fileOf(name), { force: true }) });

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder)) {
    const [itsKind, name, pid] = file.split('.');
    if (itsKind !== kind || !name || isAlive(Number(pid))) continue;
    try {
      renameSync(join(folder, file), fileOf(name));
      return claimed(name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  const name = `mcp-${randomBytes(6).toString('hex')}`;
  writeFileSync(fileOf(name), '');
  return claimed(name);
}
