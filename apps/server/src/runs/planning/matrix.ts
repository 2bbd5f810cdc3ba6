// Which script runs where. Pure functions.
import {
  type DeviceSelector,
  LIMITS,
  onlyPlatformOf,
  type Platform,
  PLATFORM_NAMES,
  type Script,
  type Variant,
} from '#contract';
import { badRequest } from '../../http/api-error.js';
import type { ParsedRunRequest, Pool } from './plan.js';

/** One script in one variant. */
export interface Cell {
  script: Script;
  position: number;
  variant: number;
  pool: number;
  /** Why it is not run. */
  skipped?: string;
}

function distinct<Value>(values: Value[] | undefined): (Value | undefined)[] {
  return values ? [...new Map(values.map((value) => [JSON.stringify(value), value])).values()] : [undefined];
}

function describeSelector({ id, name, platform, os, model, kind, tags = [] }: DeviceSelector): string {
  const words = [name, model, platform && PLATFORM_NAMES[platform], os, kind, ...tags];
  return id ?? (words.filter(Boolean).join(' ') || 'any phone');
}

export function variantsOf({ scripts, device, devices, languages, textSizes }: ParsedRunRequest): Variant[] {
  const axes = [distinct(devices ?? [device ?? {}]), distinct(languages), distinct(textSizes)] as const;
  const count = axes.reduce((product, { length }) => product * length, 1);
  if (count > LIMITS.variantsPerRun) {
    throw badRequest(`The matrix has ${count} variants, and the limit is ${LIMITS.variantsPerRun}. Split the run.`);
  }
  if (count * scripts.length > LIMITS.resultsPerRun) {
    const size = `${scripts.length} scripts in ${count} variants`;
    throw badRequest(`${size} are over the limit of ${LIMITS.resultsPerRun} results. Split the run.`);
  }
  return axes[0].flatMap((selector = {}) =>
    axes[1].flatMap((language) =>
      axes[2].map((textSize) => {
        const label = [describeSelector(selector), language, textSize && `text ${textSize}`]
          .filter(Boolean)
          .join(' · ');
        return { label, device: selector, language, textSize };
      }),
    ),
  );
}

function platformOfSequence(scripts: Script[]): Platform | undefined {
  const [platform, other] = new Set(scripts.flatMap((script) => onlyPlatformOf(script) ?? []));
  if (other)
    throw badRequest('Scripts that run in order share one phone, but these need iOS and Android. Name a platform.');
  return platform;
}

/** By variant, then script. `pinnedTo` gives the platform of a selector that allows only one. */
export function layOut(
  { scripts, inOrder }: Pick<ParsedRunRequest, 'scripts' | 'inOrder'>,
  variants: Variant[],
  pinnedTo: (selector: DeviceSelector) => Platform | undefined,
): { cells: Cell[]; pools: Pool[] } {
  const pools: Pool[] = [];
  const indexes = new Map<string, number>();
  function indexOf(pool: Pool): number {
    const key = JSON.stringify(pool);
    if (!indexes.has(key)) indexes.set(key, pools.push(pool) - 1);
    return indexes.get(key) as number;
  }

  const cells = variants.flatMap(({ device }, variant) => {
    const pinned = pinnedTo(device);
    const sequencePlatform = pinned ? undefined : platformOfSequence(scripts.slice(0, inOrder));
    return scripts.map((script, position): Cell => {
      const only = onlyPlatformOf(script);
      const isInOrder = position < inOrder;
      const platform = pinned ? undefined : isInOrder ? sequencePlatform : only;
      const pool = indexOf({ selector: { ...device, ...(platform && { platform }) }, inOrder: isInOrder });
      const skipped = only && pinned && only !== pinned ? `It runs only on ${PLATFORM_NAMES[only]}.` : undefined;
      return { script, position, variant, pool, skipped };
    });
  });
  return { cells, pools };
}
