import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useState } from 'react';
import type { Device } from '#contract';
import { DeviceCard } from './device-card.js';
import classes from './devices.module.css';

const REM = parseFloat(getComputedStyle(document.documentElement).fontSize);
const GAP = 0.75 * REM;
const CARD_HEIGHT = 10.25 * REM;
const NARROWEST_CARD = 19.5 * REM;
const ROW = CARD_HEIGHT + GAP;

/** Only the rows on screen exist, and one more at each end, which lets Tab walk through them all. */
export function DeviceGrid({ devices }: { devices: Device[] }): ReactNode {
  const [{ columns, top }, setPlace] = useState({ columns: 1, top: 0 });
  const measure = useCallback((list: HTMLUListElement) => {
    function place(): void {
      const fitting = Math.floor((list.clientWidth + GAP) / (NARROWEST_CARD + GAP));
      setPlace({ columns: Math.max(1, fitting), top: list.getBoundingClientRect().top + scrollY });
    }
    place();
    const observer = new ResizeObserver(place);
    observer.observe(list);
    return () => observer.disconnect();
  }, []);
  const count = Math.ceil(devices.length / columns);
  const rows = useWindowVirtualizer({ count, estimateSize: () => ROW, scrollMargin: top }).getVirtualItems();
  const firstRow = rows[0]?.index ?? 0;
  const first = firstRow * columns;
  const layout = {
    height: count * ROW,
    paddingTop: firstRow * ROW,
    gap: GAP,
    gridAutoRows: CARD_HEIGHT,
    gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
  };
  return (
    <ul ref={measure} aria-label="Devices" className={classes.grid} style={layout}>
      {devices.slice(first, first + rows.length * columns).map((device, index) => (
        <li key={device.id} aria-posinset={first + index + 1} aria-setsize={devices.length}>
          <DeviceCard device={device} />
        </li>
      ))}
    </ul>
  );
}
