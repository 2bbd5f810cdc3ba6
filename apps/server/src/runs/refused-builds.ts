// What follows when a phone refuses a run's build. It runs in a transaction that holds the run's lock.
import type { Attempt, InstallRefusal } from '#contract';
import { type Change, endAttempt, endAttempts, type Ending } from './verdicts.js';

/** By then, what looked like one phone's own trouble is most likely the whole fleet's. */
const MOST_REFUSING_PHONES = 3;

/** The phone is not asked for again. Where no other may take the build, the scripts that wait for it end too. */
export async function endRefused(change: Change, id: string, ending: Ending, refusal: InstallRefusal): Promise<void> {
  const { tx, runId, plan } = change;
  const { pool, device } = await tx.attempt.findUniqueOrThrow({ where: { id }, select: { pool: true, device: true } });
  const { refusedBy } = await tx.run.update({
    where: { id: runId },
    data: { refusedBy: { push: (device as NonNullable<Attempt['device']>).id } },
    select: { refusedBy: true },
  });
  // Where a phone has taken the build, the run goes on, however many others refuse it.
  const served = await tx.attempt.groupBy({ by: ['pool'], where: { runId, steps: { some: {} } } });

  const sha256 = plan.pools[pool]?.build?.sha256;
  const over = plan.pools.flatMap(({ build }, index) => {
    if (!build || build.sha256 !== sha256) return [];
    const refusing = build.devices.filter((deviceId) => refusedBy.includes(deviceId)).length;
    const isProven = served.some((attempt) => attempt.pool === index);
    const isHopeless = !isProven && (refusal === 'any_phone' || refusing >= MOST_REFUSING_PHONES);
    return isHopeless || refusing === build.devices.length ? index : [];
  });
  await (over.includes(pool) ? endAttempts(change, { id }, ending) : endAttempt(change, id, ending));
  await endAttempts(change, { pool: { in: over }, state: 'queued' }, { state: 'infra', reason: ending.reason });
}
