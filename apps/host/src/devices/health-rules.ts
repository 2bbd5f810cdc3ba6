import { StartupError } from '#lifecycle';

/** When a host holds a phone back. */
export interface HealthRules {
  minPercent: number;
  maxCelsius: number;
  /** How long a first quarantine lasts. */
  quarantineMs: number;
}

export function readHealthRules(env: NodeJS.ProcessEnv = process.env): HealthRules {
  function read(name: string, usual: number, [least, most]: [number, number]): number {
    const value = Number(env[name]?.trim() || usual);
    if (value >= least && value <= most) return value;
    throw new StartupError(`${name} is not valid: set it to a number from ${least} to ${most}.`);
  }
  return {
    minPercent: read('TAPYARD_MIN_BATTERY_PERCENT', 10, [0, 70]),
    maxCelsius: read('TAPYARD_MAX_BATTERY_CELSIUS', 45, [30, 200]),
    quarantineMs: 1000 * read('TAPYARD_QUARANTINE_SECONDS', 60, [1, 1800]),
  };
}
