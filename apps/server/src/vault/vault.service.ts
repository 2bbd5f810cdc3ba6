import { Injectable } from '@nestjs/common';
import { LIMITS, type VaultEntry, type VaultItem } from '#contract';
import type { VaultEntry as StoredEntry } from '../generated/client.js';
import { ApiError, notFound } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';
import { Sealer } from './sealer.js';

type Binding = Pick<StoredEntry, 'projectId' | 'name' | 'kind' | 'apps' | 'devices'>;
export type Values = Partial<Record<'value' | 'username' | 'password' | 'passcode', string>>;

/** A row that is moved to another project, or bound to another app, no longer opens. */
function contextOf({ projectId, name, kind, apps, devices }: Binding): string {
  return `vault:${JSON.stringify([projectId, name, kind, apps, devices])}`;
}

function entryView({ name, kind, apps, devices, failedOn, updatedAt }: StoredEntry): VaultEntry {
  return { name, kind, apps, devices, failedOn, updatedAt: updatedAt.toISOString() };
}

@Injectable()
export class VaultService {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  async list(projectId: string): Promise<VaultEntry[]> {
    const entries = await this.database.vaultEntry.findMany({ where: { projectId }, orderBy: { name: 'asc' } });
    return entries.map(entryView);
  }

  async store(projectId: string, items: VaultItem[]): Promise<VaultEntry[]> {
    const rows: StoredEntry[] = [];
    for (const item of items) {
      const { name, kind, apps, devices = [], ...values } = { apps: [], devices: [], ...item };
      const binding = { projectId, name, kind, apps, devices };
      const sealed = await this.sealer.seal(JSON.stringify(values), contextOf(binding));
      rows.push({ ...binding, sealed, failedOn: [], updatedAt: new Date() });
    }
    await this.database.withBoardLock(async (tx) => {
      await tx.vaultEntry.deleteMany({ where: { projectId, name: { in: rows.map(({ name }) => name) } } });
      if ((await tx.vaultEntry.count({ where: { projectId } })) + rows.length > LIMITS.secretsPerProject) {
        const limit = `A project's vault holds ${LIMITS.secretsPerProject} entries at most.`;
        throw new ApiError(409, 'too_many', `${limit} Remove some with \`tapyard vault remove\`.`);
      }
      await tx.vaultEntry.createMany({ data: rows });
    });
    return rows.map(entryView);
  }

  async remove(projectId: string, name: string): Promise<void> {
    const { count } = await this.database.vaultEntry.deleteMany({ where: { projectId, name } });
    if (count === 0) throw notFound('vault entry', name);
  }

  /** Gives up what a lost key sealed. */
  async reset(): Promise<void> {
    if (await this.sealer.canSeal()) {
      throw new ApiError(409, 'conflict', "This copy has the farm's key, so nothing is lost. Nothing was changed.");
    }
    await this.database.withBoardLock(async (tx) => {
      await tx.vaultEntry.deleteMany();
      await tx.farm.updateMany({ data: { vaultKeyId: null } });
    });
  }

  valuesOf(entry: StoredEntry): Values {
    return JSON.parse(this.sealer.open(entry.sealed, contextOf(entry))) as Values;
  }
}
