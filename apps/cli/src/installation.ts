import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** This file runs from dist/apps/cli/src. */
export function installedFile(path: string): string {
  return fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
}

export const { version: VERSION } = JSON.parse(readFileSync(installedFile('package.json'), 'utf8')) as {
  version: string;
};

export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * PowerShell takes a quoted first word for a string, and cmd rejects the `&` that would mend that. So on Windows, a
 * path that needs quotes gives way to the name that Node's installer puts on PATH.
 */
function nodeWord(): string {
  if (process.platform !== 'win32') return shellWord(process.execPath);
  return /^[\w:.\\-]+$/.test(process.execPath) ? process.execPath : 'node';
}

/** A tapyard command that can be pasted into any folder, with no `tapyard` on PATH. */
export function pasteable(...args: string[]): string {
  return [nodeWord(), ...[installedFile('bin/tapyard.js'), ...args].map(shellWord)].join(' ');
}

/** A command line that first sets these variables: for PowerShell on Windows, and elsewhere for any POSIX shell. */
export function withVariables(variables: Record<string, string>, command: string): string {
  const settings = Object.entries(variables).map(([name, value]) =>
    process.platform === 'win32' ? `$env:${name}='${value}';` : `${name}=${shellWord(value)}`,
  );
  return [...settings, command].join(' ');
}
