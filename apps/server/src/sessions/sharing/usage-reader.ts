import { Injectable } from '@nestjs/common';
import type { Usage, UsageQuery } from '#contract';
import type { Principal } from '../../auth/principal.js';
import { ApiError } from '../../http/api-error.js';
import { Database } from '../../infrastructure/database/database.js';

const SECONDS_IN = { minute: 60, hour: 3600, day: 86_400 };
const UNUSED = { leasedSeconds: 0, cleaningSeconds: 0, leases: 0, unclean: 0, meanWaitSeconds: 0 };

/** Use over time, added up from the leases. */
@Injectable()
export class UsageReader {
  constructor(private readonly database: Database) {}

  async read({ projectId, rights }: Principal, { period, periods, scope }: UsageQuery): Promise<Usage[]> {
    if (scope === 'farm' && !rights.includes('operate')) {
      throw new ApiError(403, 'forbidden', "Only a farm admin may read the whole farm's use.");
    }
    const length = SECONDS_IN[period];
    const now = new Date();
    const first = (Math.floor(now.getTime() / 1000 / length) - periods + 1) * length;

    // Each lease's times are counted in periods from the first, and it is joined to the periods that it touches.
    const rows = await this.database.$queryRaw<({ number: number } & typeof UNUSED)[]>`
      WITH scale AS (SELECT ${first}::float8 AS zero, ${length}::float8 AS unit, ${now}::timestamp AS now),
      spans AS (
        SELECT l.clean, unit, extract(epoch FROM l."startedAt" - s."createdAt") AS waited,
               (extract(epoch FROM l."startedAt") - zero) / unit AS started,
               (extract(epoch FROM coalesce(l."endedAt", now)) - zero) / unit AS ended,
               (extract(epoch FROM coalesce(l."releasedAt", CASE WHEN l.state = 'released' THEN l."endedAt" END, now))
                 - zero) / unit AS released
        FROM scale, "Lease" l JOIN "Session" s ON s.id = l."sessionId"
        WHERE (l.state <> 'released' OR coalesce(l."releasedAt", l."endedAt") >= ${new Date(first * 1000)})
          AND NOT s.personal AND (${scope === 'farm'} OR l."projectId" = ${projectId})
      )
      SELECT number,
             round(sum(unit * greatest(0, least(ended, number + 1) - greatest(started, number)))::numeric, 3)::float8
               AS "leasedSeconds",
             round(sum(unit * greatest(0, least(released, number + 1) - greatest(ended, number)))::numeric, 3)::float8
               AS "cleaningSeconds",
             count(*) FILTER (WHERE started >= number)::int AS leases,
             count(*) FILTER (WHERE started >= number AND NOT clean)::int AS unclean,
             round(coalesce(avg(waited) FILTER (WHERE started >= number), 0), 3)::float8 AS "meanWaitSeconds"
      FROM spans, generate_series(greatest(0, floor(started))::int, floor(released)::int) AS number
      GROUP BY number`;

    const byNumber = new Map(rows.map(({ number, ...figures }) => [number, figures]));
    return Array.from({ length: periods }, (_item, number) => ({
      from: new Date((first + number * length) * 1000).toISOString(),
      ...(byNumber.get(number) ?? UNUSED),
    }));
  }
}
