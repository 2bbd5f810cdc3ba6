import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** This file runs from dist/apps/cli/src. */
export function installedFile(path: string): string {
  return fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
}

export const { version: VERSION } = JSON.parse(readFileSync(installedFile('package.json'), 'utf8')) as {
  version: string;
};

function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A tapyard command that can be pasted into any folder, with nothing on PATH. */
export function pasteable(...args: string[]): string {
  return [process.execPath, installedFile('bin/tapyard.js'), ...args].map(shellWord).join(' ');
}
