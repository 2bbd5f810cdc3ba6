export interface FrameStatistics {
  frames: number;
  janky: number;
  /** How many milliseconds a frame took, by percentile. */
  percentiles: Record<number, number>;
}

/** Reads `dumpsys gfxinfo APP`. The process's totals come first, and each of its windows may repeat the lines. */
export function parseGfxinfo(dump: string): FrameStatistics | undefined {
  const totals = dump.split('Total frames rendered: ')[1];
  if (totals === undefined) return undefined;
  const percentiles = [...totals.matchAll(/^\s*(\d+)th percentile: (\d+)ms/gm)];
  return {
    frames: Number.parseInt(totals),
    janky: Number(/^\s*Janky frames: (\d+)/m.exec(totals)?.[1] ?? 0),
    percentiles: Object.fromEntries(percentiles.map(([, share, ms]) => [Number(share), Number(ms)])),
  };
}
