import { Injectable } from '@nestjs/common';
import type { Quota, QuotaChange } from '#contract';
import type { Principal } from '../../auth/principal.js';
import { ApiError, notFound } from '../../http/api-error.js';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { type Board, shareOf } from '../scheduling/board.js';
import { Scheduler } from '../scheduling/scheduler.js';

function quotaOf(board: Board, projectId: string): Quota {
  const { limit, reserved, maxPriority } = shareOf(board, projectId);
  const held = [...board.holders.values()].filter((holder) => holder === projectId).length;
  const queued = board.queue.filter((request) => request.projectId === projectId).length;
  return { projectId, limit, reserved, maxPriority, held, queued };
}

/** A phone that the project has already may stay on its list, even if it has since been removed. */
async function checkReservable(tx: Transaction, projectId: string, ids: string[]): Promise<void> {
  const devices = await tx.device.findMany({ where: { id: { in: ids }, removed: false } });
  const shares = await tx.share.findMany({ where: { reserved: { hasSome: ids } } });
  for (const id of ids) {
    const reserver = shares.find(({ reserved }) => reserved.includes(id))?.projectId;
    if (reserver === projectId) continue;
    if (reserver) {
      throw new ApiError(409, 'busy', `${id} is reserved for the project ${reserver}. Take it off that list first.`);
    }
    const device = devices.find((known) => known.id === id);
    if (!device) throw notFound('device', id);
    if (device.mode === 'personal') throw new ApiError(409, 'busy', `${id} is personal, so it serves only its owner.`);
  }
}

/** What each project may have. A change ends no session: it decides who is served next. */
@Injectable()
export class Quotas {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly scheduler: Scheduler,
  ) {}

  /** A farm admin sees every project's. */
  async list({ projectId, rights }: Principal): Promise<Quota[]> {
    const where = rights.includes('operate') ? {} : { id: projectId };
    const projects = await this.database.project.findMany({ where, select: { id: true }, orderBy: { id: 'asc' } });
    const { board } = await this.scheduler.surveyAnew();
    return projects.map(({ id }) => quotaOf(board, id));
  }

  async change(projectId: string, change: QuotaChange): Promise<Quota> {
    const data = { ...change, reserved: change.reserved && [...new Set(change.reserved)] };
    await this.database.withBoardLock(async (tx) => {
      if (!(await tx.project.count({ where: { id: projectId } }))) throw notFound('project', projectId);
      if (data.reserved) await checkReservable(tx, projectId, data.reserved);
      await tx.share.upsert({ where: { projectId }, create: { projectId, ...data }, update: data });
    });
    this.cluster.publish('board');
    return quotaOf((await this.scheduler.surveyAnew()).board, projectId);
  }
}
