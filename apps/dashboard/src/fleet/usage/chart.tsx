import { useElementSize } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Usage } from '#contract';
import { counted } from '../words.js';
import { duration, type Range, unitFor } from './figures.js';
import classes from './usage.module.css';

const HEIGHT = 260;
const MARGIN = { top: 12, bottom: 26, left: 56 };
const BASE = HEIGHT - MARGIN.bottom;
const LABEL_WIDTH = 84;
const WIDEST_BAR = 40;

/** Round numbers from zero to just above `most`. */
function ticksUpTo(most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 4 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_tick, index) => index * step);
}

export function Chart({ periods, range }: { periods: Usage[]; range: Range }): ReactNode {
  const { ref, width } = useElementSize();
  const nameOf = ({ from }: Usage): string => range.format.format(new Date(from));
  const busyOf = ({ leasedSeconds, cleaningSeconds }: Usage): number => leasedSeconds + cleaningSeconds;
  const peak = periods.reduce((highest, period) => (busyOf(period) > busyOf(highest) ? period : highest));
  const unit = unitFor(busyOf(peak));
  const ticks = ticksUpTo(Math.max(1, busyOf(peak) / unit.seconds)).map((tick) => tick * unit.seconds);
  const heightOf = (seconds: number): number => (seconds / Math.max(...ticks)) * (BASE - MARGIN.top);
  const slot = Math.max(1, (width - MARGIN.left) / periods.length);
  const bar = Math.min(WIDEST_BAR, slot * 0.64);
  const labelEvery = Math.ceil(LABEL_WIDTH / slot);
  const summary = `Phone time in each ${range.period}. The most was ${duration(busyOf(peak))}, from ${nameOf(peak)}.`;
  return (
    <div ref={ref}>
      <svg role="img" aria-label={summary} className={classes.chart} width="100%" height={HEIGHT}>
        {ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${Math.round(BASE - heightOf(tick)) + 0.5})`}>
            <line x1={MARGIN.left} x2="100%" />
            <text x={MARGIN.left - 10} dy="0.32em" textAnchor="end">
              {duration(tick, unit)}
            </text>
          </g>
        ))}
        {periods.map((period, index) => {
          const { from, leases, leasedSeconds, cleaningSeconds } = period;
          const column = { x: -bar / 2, width: bar };
          const [inUse, cleaning] = [heightOf(leasedSeconds), heightOf(cleaningSeconds)];
          const hasLabel = index % labelEvery === 0 && (periods.length - index - 0.5) * slot > LABEL_WIDTH / 3;
          return (
            <g key={from} className={classes.period} transform={`translate(${MARGIN.left + (index + 0.5) * slot} 0)`}>
              <title>{`${nameOf(period)}: ${duration(leasedSeconds)} in use, ${counted(leases, 'lease')}`}</title>
              <rect className={classes.slot} x={-slot / 2} y={MARGIN.top} width={slot} height={BASE - MARGIN.top} />
              <rect className={classes.inUse} {...column} y={BASE - inUse} height={inUse} />
              <rect className={classes.cleaning} {...column} y={BASE - inUse - cleaning} height={cleaning} />
              {hasLabel && (
                <text y={HEIGHT - 6} textAnchor="middle">
                  {nameOf(period)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
