import type { Battery } from '#contract';
import type { DeviceStatus } from '#engine';

/** BatteryManager.BATTERY_STATUS_CHARGING and BATTERY_STATUS_FULL */
const ON_POWER = [2, 5];

/** Reads `dumpsys battery`. */
export function parseBattery(dump: string): DeviceStatus['battery'] {
  const field = (name: string): number => Number(new RegExp(`^ +${name}: (\\d+)`, 'm').exec(dump)?.[1]);
  const percent = Math.round((100 * field('level')) / field('scale'));
  if (!Number.isFinite(percent) || /^ +present: false/m.test(dump)) return undefined;
  return { percent, charging: ON_POWER.includes(field('status')) };
}

/** The same with its temperature, which is given in tenths of a degree (BatteryManager.EXTRA_TEMPERATURE). */
export function parseBatteryWithHeat(dump: string): Battery | undefined {
  const battery = parseBattery(dump);
  const tenths = /^ +temperature: (-?\d+)/m.exec(dump)?.[1];
  return battery && { ...battery, celsius: tenths === undefined ? undefined : Number(tenths) / 10 };
}
