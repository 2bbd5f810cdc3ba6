import { Injectable } from '@nestjs/common';
import { DEFAULT_POLICY, type Oversight, type Policy, policySchema } from '#contract';
import { RowCache } from '../infrastructure/cache.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';

type Revised = Pick<Oversight, 'policy' | 'policyRevision'>;

/** Each project's policy. It travels with every command, so it is kept at hand. */
@Injectable()
export class Policies {
  private readonly cache: RowCache<Revised>;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
  ) {
    this.cache = new RowCache(cluster, 'policy', (projectId) => this.fresh(projectId));
  }

  async cached(projectId: string): Promise<Revised> {
    return (await this.cache.get(projectId)) as Revised;
  }

  async fresh(projectId: string): Promise<Revised> {
    const row = await this.database.policy.findUnique({ where: { projectId } });
    if (!row) return { policy: DEFAULT_POLICY, policyRevision: 0 };
    return { policy: policySchema.parse(JSON.parse(row.document)), policyRevision: row.revision };
  }

  async replace(projectId: string, policy: Policy): Promise<void> {
    const document = JSON.stringify(policy);
    await this.database.policy.upsert({
      where: { projectId },
      create: { projectId, document },
      update: { document, revision: { increment: 1 } },
    });
    this.cluster.announce('policy', projectId);
  }
}
