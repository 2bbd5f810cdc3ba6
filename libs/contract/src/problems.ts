import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';

/** ` Did you mean "x"?` when one of `known` is a likely slip of the finger away, else nothing. */
export function didYouMean(given: string, known: readonly string[]): string {
  if (known.length === 0 || given.length > 100) return '';
  const nearest = closest(given.toLowerCase(), known);
  return distance(given.toLowerCase(), nearest) <= Math.max(2, given.length / 3) ? ` Did you mean "${nearest}"?` : '';
}

/** One sentence on what a schema refused, led by the path to it. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  const message = issue.message.replace(/^Invalid input: (?:expected (.*), received undefined)?/, (_, type?: string) =>
    type ? `missing (expected ${type})` : '',
  );
  const sentence = /[.?]$/.test(message) ? message : `${message}.`;
  return issue.path.length > 0 ? `${issue.path.join('.')}: ${sentence}` : sentence;
}

export function describeIssues(error: z.ZodError): string {
  return error.issues.slice(0, 5).map(describeIssue).join(' ');
}
