import type { OneTimeLink } from '#contract';

/** In this computer's time zone, to the minute. */
export function describeTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function describeLink(lead: string, { url, expiresAt }: OneTimeLink): string {
  return `${lead} (it works once, until ${describeTime(expiresAt)}, in a browser or with \`tapyard login LINK\`):\n  ${url}`;
}
