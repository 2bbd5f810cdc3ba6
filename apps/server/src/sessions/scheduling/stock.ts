import type { Pool } from './pools.js';

/** A set of devices that only shrinks, so that each pool is walked once however many requests ask about it. */
export class Stock {
  size: number;
  /** For each pool, how many of its first devices are known to be missing. */
  private readonly skipped = new Map<Pool, number>();

  /** `isIn` has one entry for each device of the fleet. */
  constructor(private readonly isIn: boolean[]) {
    this.size = isIn.filter(Boolean).length;
  }

  has(device: number): boolean {
    return this.isIn[device] === true;
  }

  remove(device: number): void {
    if (this.has(device)) this.size -= 1;
    this.isIn[device] = false;
  }

  hasAnyOf(pool: Pool): boolean {
    if (pool.length === 1) return this.has(pool[0] as number);
    let skipped = this.skipped.get(pool) ?? 0;
    while (skipped < pool.length && !this.has(pool[skipped] as number)) skipped += 1;
    this.skipped.set(pool, skipped);
    return skipped < pool.length;
  }

  /** Whether it has a device of its own for each pool. */
  fills(pools: Pool[]): boolean {
    if (!pools.every((pool) => this.hasAnyOf(pool))) return false;
    return pools.length === 1 || this.seat(pools).length === pools.length;
  }

  /** Finds devices for as many pools as possible, one each, by augmenting paths. They come in the pools' order. */
  seat(pools: Pool[]): number[] {
    const slotOf = new Map<number, number>();
    const place = (slot: number, tried: Set<number>): boolean => {
      const pool = pools[slot] as Pool;
      if (!this.hasAnyOf(pool)) return false;
      const canBeVacated = (device: number): boolean => {
        const sitting = slotOf.get(device);
        return sitting !== undefined && !tried.has(device) && place(sitting, tried.add(device));
      };
      const found = pool.find((device) => this.has(device) && !slotOf.has(device)) ?? pool.find(canBeVacated);
      if (found !== undefined) slotOf.set(found, slot);
      return found !== undefined;
    };
    for (const slot of pools.keys()) place(slot, new Set());
    return [...slotOf].sort(([, first], [, second]) => first - second).map(([device]) => device);
  }
}
