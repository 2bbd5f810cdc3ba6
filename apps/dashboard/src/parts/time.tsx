import { useInterval } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

function fromNow(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  if (unit && size) return relative.format(Math.round(seconds / size), unit);
  return seconds > 5 ? 'within a minute' : 'just now';
}

/** A moment as a distance from now. The full date shows on hover. */
export function Moment({ at }: { at: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 5000, { autoInvoke: true });
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} style={{ whiteSpace: 'nowrap' }}>
      {fromNow((Date.parse(at) - now) / 1000)}
    </time>
  );
}
