import { Injectable, type OnModuleInit } from '@nestjs/common';
import { deviceView, readDevices } from '../../fleet/device-rows.js';
import { ApiError } from '../../http/api-error.js';
import { Cluster } from '../../infrastructure/cluster.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { newId } from '../../infrastructure/ids.js';
import { Jobs } from '../../infrastructure/jobs.js';
import { Log } from '../../infrastructure/log.js';
import { Settings } from '../../infrastructure/settings.js';
import { coalesced, fromNow } from '../../infrastructure/timing.js';
import { type HeldLease, SessionStore } from '../session-store.js';
import { whyNever, whyWaiting } from './explanations.js';
import {
  type Candidate,
  type Claim,
  couldEverServe,
  hasRealPhone,
  leaseApps,
  match,
  optionsFor,
  type Plan,
  type Request,
} from './matcher.js';

interface QueuedSession extends Request {
  projectId: string;
  runId: string | null;
}

export interface Standing {
  position: number;
  reason: string;
}

/** Many callers wait at once, and they share one reading of the board for this long unless it changes. */
const PLAN_KEPT_MS = 1000;

async function readCandidates(tx: Transaction): Promise<Candidate[]> {
  return (await readDevices(tx)).map((row) => ({ ...deviceView(row), owner: row.owner }));
}

/** The queue is in order of priority, then arrival. */
export async function readPlan(tx: Transaction): Promise<Plan & { queue: QueuedSession[] }> {
  const queue = await tx.$queryRaw<QueuedSession[]>`
    SELECT id, owner, selectors, apps, avoid, priority, "projectId", "runId" FROM "Session"
    WHERE state = 'queued' ORDER BY priority DESC, ticket`;
  return { ...match(queue.length > 0 ? await readCandidates(tx) : [], queue), queue };
}

/** Runs the matcher on the rows. */
@Injectable()
export class Scheduler implements OnModuleInit {
  readonly grantWhatIsFree = coalesced(() => this.grant());
  private kept?: { plan: Promise<Plan>; readAt: number };

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly store: SessionStore,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.jobs.handle('match', this.grantWhatIsFree);
    this.cluster.subscribe('board', () => (this.kept = undefined));
  }

  async refuseIfHopeless(claim: Claim): Promise<void> {
    const devices = await readCandidates(this.database);
    if (!couldEverServe(claim, devices)) throw new ApiError(422, 'no_such_device', whyNever(claim, devices));
  }

  /** The enrolled devices that could ever serve one of a claim's selectors, whatever their state now. */
  async devicesFor(claim: Claim): Promise<Candidate[]> {
    const devices = await readCandidates(this.database);
    const options = optionsFor(claim, devices, hasRealPhone(devices));
    return devices.filter((device) => options.some((fitting) => fitting.has(device)));
  }

  /** Whether a run should give its phone up between scripts, for a request that would be served before its next. */
  async hasBetterClaim(lease: Pick<HeldLease, 'sessionId' | 'deviceId'>): Promise<boolean> {
    const holder = await this.database.session.findUniqueOrThrow({ where: { id: lease.sessionId } });
    const { queue, waits } = await readPlan(this.database);
    return queue.some(({ id, runId, priority = 0 }) => {
      const isRival = runId !== holder.runId && priority >= holder.priority;
      return isRival && waits.get(id)?.wanted.some((device) => device.id === lease.deviceId);
    });
  }

  announceRequest(): void {
    this.cluster.publish('board');
    this.jobs.add('match', {});
  }

  /** Where a queued session stands. There is nothing to say of one whose devices are about to be granted. */
  async standingOf(sessionId: string): Promise<Standing | undefined> {
    if (!this.kept || Date.now() - this.kept.readAt > PLAN_KEPT_MS) {
      this.kept = { plan: readPlan(this.database), readAt: Date.now() };
    }
    const wait = (await this.kept.plan).waits.get(sessionId);
    return wait && { position: wait.position, reason: whyWaiting(wait) };
  }

  private async grant(): Promise<void> {
    const granted = await this.database.withBoardLock(async (tx) => {
      const { grants, queue } = await readPlan(tx);
      const started: QueuedSession[] = [];
      for (const { requestId, devices } of grants) {
        const session = queue.find(({ id }) => id === requestId) as QueuedSession;
        if (await this.start(tx, session, devices)) started.push(session);
        // It was ended meanwhile, so its devices are still free for the next.
        else this.jobs.add('match', {});
      }
      return started;
    });
    for (const session of granted) {
      this.log.info('A session is active', { sessionId: session.id, runId: session.runId });
      this.store.announce(session);
    }
  }

  private async start(tx: Transaction, session: QueuedSession, devices: Candidate[]): Promise<boolean> {
    const { idleMs, claimMs, maxSessionMs } = this.settings.clocks;
    // Whoever asked may be gone, such as with a server that crashed while the request waited.
    const claimed = session.runId !== null;
    const { count } = await tx.session.updateMany({
      where: { id: session.id, state: 'queued' },
      data: { state: 'active', claimed, idleAt: fromNow(claimed ? idleMs : claimMs), endsAt: fromNow(maxSessionMs) },
    });
    if (count === 0) return false;
    for (const [slot, device] of devices.entries()) {
      await tx.$executeRaw`
        WITH device AS (UPDATE "Device" SET epoch = epoch + 1 WHERE id = ${device.id} RETURNING id, epoch)
        INSERT INTO "Lease" (id, "projectId", "sessionId", slot, "deviceId", epoch, apps)
        SELECT ${newId('lease')}, ${session.projectId}, ${session.id}, ${slot}, id, epoch,
               ${leaseApps(device, session.apps)}::text[]
        FROM device`;
    }
    return true;
  }
}
