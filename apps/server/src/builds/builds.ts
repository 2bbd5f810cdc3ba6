import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { BadBuild, identifyBuild } from '#builds';
import type { Build, BuildFacts } from '#contract';
import type { Build as StoredBuild } from '../generated/client.js';
import { ApiError, badRequest, notFound } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';
import { ObjectStore, uploadObject } from '../infrastructure/objects/object-store.js';
import { Incoming } from '../uploads/incoming.js';
import { UploadsService } from '../uploads/uploads.service.js';

export function buildView({ sha256, bytes, facts }: StoredBuild): Build {
  return { sha256, bytes: Number(bytes), ...(facts as BuildFacts) };
}

/** A project's builds, by hash. Projects share none, so that a hash alone never opens another's file. */
@Injectable()
export class Builds {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly incoming: Incoming,
    private readonly uploads: UploadsService,
  ) {}

  store(projectId: string, expected: string, request: IncomingMessage): Promise<StoredBuild> {
    return this.incoming.receive(request, async ({ file, sha256, bytes }) => {
      if (sha256 !== expected) throw badRequest(`What arrived has the SHA-256 ${sha256}, not the one in the address.`);
      const facts = await identifyBuild(file).catch((error: unknown) => {
        throw error instanceof BadBuild ? new ApiError(422, 'bad_build', error.message) : error;
      });
      const build = { projectId, sha256, bytes, facts, objectId: randomUUID() };
      await this.objects.putFile(uploadObject(build), file);
      const { count } = await this.database.build.createMany({ data: build, skipDuplicates: true });
      if (count === 0) await this.uploads.discard(build);
      return this.use(projectId, sha256);
    });
  }

  /** Its time begins anew, so it cannot expire before the run that is about to name it is stored. */
  async use(projectId: string, sha256: string): Promise<StoredBuild> {
    const where = { projectId, sha256 };
    const [build] = await this.database.build.updateManyAndReturn({ where, data: { usedAt: new Date() } });
    if (!build) throw notFound('build', sha256);
    return build;
  }

  /** Removes some of those last used before then, but none that a run still needs. The row goes first: it is a promise. */
  async removeUnused(before: Date, limit: number): Promise<number> {
    const removed = await this.database.$queryRaw<Pick<StoredBuild, 'projectId' | 'objectId'>[]>`
      DELETE FROM "Build" WHERE "usedAt" < ${before} AND "objectId" IN (
        SELECT "objectId" FROM "Build" b WHERE "usedAt" < ${before} AND NOT EXISTS (
          SELECT FROM "Run" r WHERE r."finishedAt" IS NULL AND r."projectId" = b."projectId"
            AND r.plan -> 'builds' @> jsonb_build_array(jsonb_build_object('sha256', b.sha256))
        ) LIMIT ${limit}
      ) RETURNING "projectId", "objectId"`;
    for (const build of removed) await this.uploads.discard(build);
    return removed.length;
  }
}
