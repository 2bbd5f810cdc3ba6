import { LRUCache } from 'lru-cache';
import type { DeviceSelector } from '#contract';
import { type Candidate, type Claim, hasRealPhone, objection } from './rules.js';

/** The devices that may serve one selector of a claim, best first, as indexes into the fleet. */
export type Pool = readonly number[];

const NONE: Pool = [];
const MOST_KEPT_INDEXES = 500_000;
const INDEXES_PER_ENTRY = 250;

/** Tries each kind of request against the devices once. It holds as long as `factsOf` each device does. */
export class Pools {
  readonly hasRealPhone: boolean;
  private readonly aloneById: Map<string, Pool>;
  private readonly reservers: Set<string | undefined>;
  private readonly byClaim = new WeakMap<Claim, Pool[]>();
  private readonly byKind = new LRUCache<string, Pool>({
    maxSize: MOST_KEPT_INDEXES,
    sizeCalculation: (pool) => pool.length + INDEXES_PER_ENTRY,
  });

  constructor(private readonly devices: Candidate[]) {
    this.hasRealPhone = hasRealPhone(devices);
    this.aloneById = new Map(devices.map(({ id }, index) => [id, [index]]));
    this.reservers = new Set(devices.map(({ reservedFor }) => reservedFor));
  }

  /** One for each selector. */
  of(claim: Claim): Pool[] {
    let pools = this.byClaim.get(claim);
    if (!pools) {
      pools = claim.selectors.map((selector) => this.poolFor(selector, claim));
      this.byClaim.set(claim, pools);
    }
    return pools;
  }

  private poolFor(selector: DeviceSelector, claim: Claim): Pool {
    const serves = (index: number): boolean => {
      const device = this.devices[index];
      return device !== undefined && !objection(device, selector, claim, this.hasRealPhone);
    };
    if (selector.id) {
      const alone = this.aloneById.get(selector.id);
      return alone?.every(serves) ? alone : NONE;
    }

    // Without an id no personal phone is reached, so the claim's owner and apps make no difference.
    const kind = JSON.stringify([selector, claim.avoid, this.reservers.has(claim.projectId) && claim.projectId]);
    let pool = this.byKind.get(kind);
    if (!pool) {
      // A project uses its own phones first, which leaves the shared ones to others.
      const isReserved = (index: number): number => Number(this.devices[index]?.reservedFor !== undefined);
      pool = [...this.devices.keys()].filter(serves).sort((first, second) => isReserved(second) - isReserved(first));
      this.byKind.set(kind, pool);
    }
    return pool;
  }
}
