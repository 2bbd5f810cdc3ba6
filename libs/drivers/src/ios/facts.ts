import { LIMITS } from '#contract';

/** A name that a device gave, made fit for a report. */
export function asName(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const name = value.slice(0, LIMITS.nameCharacters).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
  return name.trim() || undefined;
}
