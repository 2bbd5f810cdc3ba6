import { BatteryCharging, BatteryFull, BatteryLow, BatteryMedium } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Battery, Device } from '#contract';
import { useFarm } from '../../farm/signed-in.js';
import { Moment } from '../../parts/time.js';
import classes from './devices.module.css';

const LOW_PERCENT = 20;
const FULL_PERCENT = 80;

export function Charge({ battery: { percent, charging } }: { battery: Battery }): ReactNode {
  const isLow = percent < LOW_PERCENT;
  const aboveLow = percent < FULL_PERCENT ? BatteryMedium : BatteryFull;
  const Level = isLow ? BatteryLow : aboveLow;
  const Icon = charging ? BatteryCharging : Level;
  return (
    <span className={classes.charge} data-low={isLow || undefined}>
      <Icon size={15} role="img" aria-label={charging ? 'Charging' : 'Battery'} />
      {percent}%
    </span>
  );
}

export function Holder({ device: { holder, deadline } }: { device: Device }): ReactNode {
  const { project } = useFarm();
  if (!holder) return null;
  return (
    <>
      {holder.runId && 'A run by '}
      <span className={classes.holder}>{holder.name}</span>
      {holder.projectId !== project && ` (${holder.projectId})`}
      {deadline && (
        <>
          {' · ends '}
          <Moment at={deadline} />
        </>
      )}
    </>
  );
}

export function Tags({ tags }: { tags: string[] }): ReactNode {
  return (
    <div className={classes.tags}>
      {tags.map((tag) => (
        <span key={tag}>{tag}</span>
      ))}
    </div>
  );
}
