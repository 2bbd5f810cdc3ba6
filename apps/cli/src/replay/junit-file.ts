import { lstatSync, unlinkSync } from 'node:fs';

/** In `replay --junit a.json b.json` the report's name was forgotten, and a.json must not be lost. */
export function isScriptName(file: string): boolean {
  return /\.(jsonc?|ya?ml)$/i.test(file);
}

/** CI would take an earlier run's report for this one's. */
export function clearJunit(file: string | undefined): void {
  if (file && !isScriptName(file) && lstatSync(file, { throwIfNoEntry: false })?.isFile()) unlinkSync(file);
}
