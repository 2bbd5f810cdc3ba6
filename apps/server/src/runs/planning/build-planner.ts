import { Injectable } from '@nestjs/common';
import { whyUnfit } from '#builds';
import {
  APP_ID,
  type Build,
  describeBuild,
  type Device,
  type InstallTarget,
  onlyPlatformOf,
  PLATFORM_NAMES,
  type RunBuild,
} from '#contract';
import { appsOpenedBy } from '#script';
import type { Principal } from '../../auth/principal.js';
import { Builds, buildView } from '../../builds/builds.js';
import { ApiError, badRequest } from '../../http/api-error.js';
import { Database } from '../../infrastructure/database/database.js';
import type { ParsedRunRequest, Pool } from './plan.js';

/** A choice of phones that names no platform stands for each build's, so that every build is tested. */
export function onPlatformsOf(builds: Build[], request: ParsedRunRequest): ParsedRunRequest {
  if (builds.length === 0) return request;
  const devices = (request.devices ?? [request.device ?? {}]).flatMap((selector) =>
    selector.id || selector.platform ? selector : builds.map(({ platform }) => ({ ...selector, platform })),
  );
  return { ...request, devices };
}

/** Otherwise the run would test whatever copy the phone has of the scripts' app, and might pass. */
export async function refuseIfUnopened({ app, platform }: RunBuild, request: ParsedRunRequest): Promise<void> {
  const others = new Set<string>();
  for (const script of request.scripts.filter((it) => (onlyPlatformOf(it) ?? platform) === platform)) {
    for (const opened of await appsOpenedBy(script, platform, request)) {
      if (opened === undefined || opened === app || !APP_ID.test(opened)) return;
      others.add(opened);
    }
  }
  throw badRequest(
    `The ${PLATFORM_NAMES[platform]} build is of ${app}, which no script opens. They open ${[...others].slice(0, 5).join(', ')}. ` +
      "Give that app's build, or name this one in the scripts.",
  );
}

/** Only its host knows which app a name stands for, and it checks again before it installs. */
function whyNotAllowed({ app }: Build, { enrolment }: Device): string | undefined {
  if (enrolment?.mode !== 'personal') return undefined;
  const mayBeMeant = enrolment.apps.some((allowed) => allowed === app || !APP_ID.test(allowed));
  return mayBeMeant ? undefined : `It is a personal phone, and its apps do not include ${app}.`;
}

function noneFit(build: Build, reasons: RunBuild['leftOut']): ApiError {
  const lines = reasons.map(({ deviceId, reason }) => `\n  ${deviceId}: ${reason}`);
  return new ApiError(422, 'build_unfit', `No phone can take the build ${describeBuild(build)}.${lines.join('')}`);
}

/** Checks a run's builds against its phones, before any is leased. */
@Injectable()
export class BuildPlanner {
  constructor(
    private readonly database: Database,
    private readonly builds: Builds,
  ) {}

  async named({ projectId }: Principal, hashes: string[]): Promise<Build[]> {
    const builds: Build[] = [];
    for (const sha256 of new Set(hashes)) builds.push(buildView(await this.builds.use(projectId, sha256)));
    const [first, second] = builds;
    if (first && first.platform === second?.platform) {
      throw badRequest(`Both builds are for ${PLATFORM_NAMES[first.platform]}. Give one for each platform.`);
    }
    return builds;
  }

  /** Gives each pool its platform's build, and narrows its devices to those that can take it. */
  async place(
    builds: Build[],
    pools: Pool[],
    devices: Device[][],
  ): Promise<{ builds: RunBuild[]; pools: Pool[]; devices: Device[][] }> {
    const placed = { builds: [] as RunBuild[], pools: [...pools], devices: [...devices] };
    for (const build of builds) {
      const own = [...devices.entries()].filter(([, [first]]) => first?.platform === build.platform);
      if (own.length === 0) continue;
      const leftOut = await this.unfitFor(build, new Set(own.flatMap(([, candidates]) => candidates)));
      for (const [index, candidates] of own) {
        const reasons = leftOut.filter(({ deviceId }) => candidates.some(({ id }) => id === deviceId));
        const fit = candidates.filter(({ id }) => !reasons.some(({ deviceId }) => deviceId === id));
        if (fit.length === 0) throw noneFit(build, reasons);
        const given = { sha256: build.sha256, devices: fit.map(({ id }) => id) };
        placed.pools[index] = { ...(pools[index] as Pool), build: given };
        placed.devices[index] = fit;
      }
      const { sha256, bytes, platform, format, app, version } = build;
      placed.builds.push({ sha256, bytes, platform, format, app, version, leftOut });
    }
    return placed;
  }

  private async unfitFor(build: Build, candidates: Set<Device>): Promise<RunBuild['leftOut']> {
    const devices = new Map([...candidates].map((device) => [device.id, device]));
    const rows = await this.database.device.findMany({
      where: { id: { in: [...devices.keys()] } },
      select: { id: true, installTarget: true },
      orderBy: { rank: 'asc' },
    });
    return rows.flatMap(({ id, installTarget }) => {
      const device = devices.get(id) as Device;
      const target = (installTarget as InstallTarget | null) ?? undefined;
      const reason = whyNotAllowed(build, device) ?? whyUnfit(build, { ...device, target });
      return reason ? { deviceId: id, reason } : [];
    });
  }
}
