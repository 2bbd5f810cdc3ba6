import type { Usage, UsageQuery } from '#contract';

export interface Range extends Pick<UsageQuery, 'period' | 'periods'> {
  label: string;
  /** Names a period by its start. */
  format: Intl.DateTimeFormat;
}

const clock = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' });
// The farm's days are UTC's.
const calendar = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const RANGES = {
  hour: { label: '1 hour', period: 'minute', periods: 60, format: clock },
  day: { label: '24 hours', period: 'hour', periods: 24, format: clock },
  week: { label: '7 days', period: 'day', periods: 7, format: calendar },
  month: { label: '30 days', period: 'day', periods: 30, format: calendar },
} satisfies Record<string, Range>;

const tenths = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export function unitFor(seconds: number): { name: string; seconds: number } {
  if (seconds >= 3600) return { name: 'h', seconds: 3600 };
  return seconds >= 60 ? { name: 'min', seconds: 60 } : { name: 's', seconds: 1 };
}

export function duration(seconds: number, unit = unitFor(seconds)): string {
  return `${tenths.format(seconds / unit.seconds)} ${unit.name}`;
}

export type Totals = Omit<Usage, 'from'>;

export function totalOf(periods: Usage[]): Totals {
  const sum = (of: (period: Usage) => number): number => periods.reduce((total, period) => total + of(period), 0);
  const leases = sum((period) => period.leases);
  return {
    leases,
    leasedSeconds: sum((period) => period.leasedSeconds),
    cleaningSeconds: sum((period) => period.cleaningSeconds),
    unclean: sum((period) => period.unclean),
    meanWaitSeconds: sum((period) => period.meanWaitSeconds * period.leases) / Math.max(1, leases),
  };
}

/** What the tiles and the table show, by label. */
export const FIGURES: Record<string, (totals: Totals) => string> = {
  Leases: ({ leases }) => tenths.format(leases),
  'Time in use': ({ leasedSeconds }) => duration(leasedSeconds),
  'Clean-up': ({ cleaningSeconds }) => duration(cleaningSeconds),
  'Mean wait': ({ meanWaitSeconds }) => duration(meanWaitSeconds),
  'Left unwell': ({ unclean }) => tenths.format(unclean),
};
