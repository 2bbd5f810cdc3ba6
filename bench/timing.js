// Rounds, clocks and percentiles for the benchmarks.

/** What `action` gives in each round. It is given the round's number. A fifth more go first, to warm up, and are left out. */
export async function repeat(rounds, action) {
  const results = [];
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    const result = await action(Math.abs(round));
    if (round >= 0) results.push(result);
  }
  return results;
}

/** An answer that is an error is thrown, so that a quick failure is never counted. */
export async function timed(what, action) {
  const start = performance.now();
  const answer = await action();
  const ms = performance.now() - start;
  if (answer?.isError) throw new Error(`${what}: ${answer.text}`);
  return { ms, text: answer?.text };
}

export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return Number(sorted[Math.floor(share * (sorted.length - 1))].toFixed(1));
}
