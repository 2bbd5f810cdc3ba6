import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import type { Session, sessionRequestSchema } from '#contract';
import type { Principal } from '../auth/principal.js';
import { Tokens } from '../auth/tokens.js';
import { ApiError } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { refuseIfOther } from './named-requests.js';
import { Activity } from './scheduling/activity.js';
import { Releases } from './scheduling/releases.js';
import { Scheduler } from './scheduling/scheduler.js';
import { ownedBy, type SessionRow, SessionStore, WITH_LEASES } from './session-store.js';

export type SessionView = Omit<Session, 'mcpUrl'>;
export type ParsedSessionRequest = z.output<typeof sessionRequestSchema>;

export interface Waiting {
  seconds: number;
  signal: AbortSignal;
  onQueued?: (session: SessionView) => void;
}

export const SESSION_ID_PATTERN = /^s-[a-z\d]{10}$/;

/** Even a caller who would not wait is better served by "active" in a moment than by "queued" for a free phone. */
const HAND_OVER_MS = 2000;
const BEING_HANDED_OVER = { position: 1, reason: 'A free phone is being handed over.' };

@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly tokens: Tokens,
    private readonly store: SessionStore,
    private readonly scheduler: Scheduler,
    private readonly releases: Releases,
    private readonly activity: Activity,
  ) {}

  /** `nameIfNone` is given to a session whose caller named none, to ask again by. */
  async open(
    caller: Principal,
    request: Omit<ParsedSessionRequest, 'wait'>,
    waiting: Waiting,
    nameIfNone?: string,
  ): Promise<SessionView> {
    const id = await this.findOrQueue(caller, { ...request, name: request.name ?? nameIfNone });
    const session = await this.waitFor(caller, id, waiting);
    if (waiting.signal.aborted && !request.name) {
      // Nobody knows of it, so it would hold a phone until it expired.
      await this.releases.end({ id }, 'ended', 'Its caller left before the answer.');
    }
    return session;
  }

  issueToken({ subject, projectId }: Principal, sessionId: string): Promise<string> {
    return this.tokens.issue({ subject, projectId, sessionId, rights: ['session'] });
  }

  async list(caller: Principal): Promise<SessionView[]> {
    const rows = await this.database.session.findMany({
      where: { ...ownedBy(caller), endedAt: null },
      include: WITH_LEASES,
      orderBy: { ticket: 'asc' },
    });
    return Promise.all(rows.map((row) => this.view(row)));
  }

  async idOfLive(caller: Principal, name: string): Promise<string | undefined> {
    return (await this.database.session.findFirst({ where: { ...ownedBy(caller), name, endedAt: null } }))?.id;
  }

  /** Asking after a queued session keeps it alive. Only use keeps an active one. */
  async get(caller: Principal, id: string, waiting: Waiting): Promise<SessionView> {
    const row = await this.store.fresh(caller, id);
    if (row.state !== 'queued') return row.claimed ? this.view(row) : this.claim(caller, id);
    return this.waitFor(caller, id, waiting);
  }

  async end(caller: Principal, id: string): Promise<SessionView> {
    await this.store.cached(caller, id);
    await this.releases.end({ id }, 'ended', 'It was ended by its owner.');
    return this.view(await this.store.fresh(caller, id));
  }

  /** Neither clock ends it sooner than `minutes` from now. */
  async extend(caller: Principal, id: string, minutes: number): Promise<SessionView> {
    await this.activity.claim(await this.store.cached(caller, id));
    const until = fromNow(minutes * 60_000);
    await this.database.$executeRaw`
      UPDATE "Session"
      SET "endsAt" = greatest("endsAt", ${until}), "idleAt" = greatest("idleAt", ${until})
      WHERE id = ${id} AND state = 'active'`;
    this.cluster.announce('session', id);
    const row = await this.store.fresh(caller, id);
    if (row.state === 'queued') throw new ApiError(409, 'busy', 'The session is still queued. Extend it once active.');
    if (row.state !== 'active') throw new ApiError(409, 'session_ended', `${row.reason} Start a new session.`);
    return this.view(row);
  }

  async view(row: SessionRow): Promise<SessionView> {
    const { id, state, idleAt, endsAt } = row;
    const leases = state === 'queued' ? [] : row.leases;
    const isLimited = leases.length > 0 && leases.every((lease) => lease.apps.length > 0);
    const apps = isLimited ? [...new Set(leases.flatMap((lease) => lease.apps))] : row.apps;
    return {
      id,
      name: row.name ?? undefined,
      state,
      reason: row.reason ?? undefined,
      ...(state === 'queued' && ((await this.scheduler.standingOf(id)) ?? BEING_HANDED_OVER)),
      devices: leases.map(({ device: { id, name, platform, kind, model, osVersion } }) => {
        return { id, name, platform, kind, model: model ?? undefined, osVersion: osVersion ?? undefined };
      }),
      apps: apps.length > 0 ? apps : undefined,
      createdAt: row.createdAt.toISOString(),
      expiresAt: row.endedAt || !idleAt ? undefined : (endsAt && endsAt < idleAt ? endsAt : idleAt).toISOString(),
    };
  }

  private async findOrQueue(caller: Principal, request: Omit<ParsedSessionRequest, 'wait'>): Promise<string> {
    const { name, device = {}, devices: selectors = [device], apps = [] } = request;
    const known = name && (await this.idOfLive(caller, name));
    if (known) {
      refuseIfOther(await this.store.cached(caller, known), request);
      return known;
    }

    await this.scheduler.refuseIfHopeless({ owner: caller.subject, selectors, apps });
    const id = newId('s', 10);
    const { count } = await this.database.session.createMany({
      data: { id, ...ownedBy(caller), name, selectors, apps, idleAt: fromNow(this.settings.clocks.queueMs) },
      skipDuplicates: true,
    });
    // Another request took the name meanwhile.
    if (count === 0) return this.findOrQueue(caller, request);
    this.scheduler.announceRequest();
    return id;
  }

  private async waitFor(caller: Principal, id: string, waiting: Waiting): Promise<SessionView> {
    const session = await this.activity.during(id, () => this.whenGranted(caller, id, waiting));
    return session.state === 'active' && !waiting.signal.aborted ? this.claim(caller, id) : session;
  }

  private async claim(caller: Principal, id: string): Promise<SessionView> {
    await this.activity.claim(await this.store.cached(caller, id));
    return this.view(await this.store.cached(caller, id));
  }

  private async whenGranted(caller: Principal, id: string, waiting: Waiting): Promise<SessionView> {
    const due = Date.now() + waiting.seconds * 1000;
    const isWaitingInLine = ({ state, reason }: SessionView): boolean =>
      state === 'queued' && reason !== BEING_HANDED_OVER.reason;
    const watch = (waitMs: number, until: (session: SessionView) => boolean): Promise<SessionView> =>
      this.cluster.watch({
        topics: ['board'],
        waitMs,
        signal: waiting.signal,
        until,
        read: async () => {
          const session = await this.view(await this.store.cached(caller, id));
          if (isWaitingInLine(session)) waiting.onQueued?.(session);
          return session;
        },
      });

    const session = await watch(HAND_OVER_MS, (session) => session.state !== 'queued' || isWaitingInLine(session));
    if (session.state !== 'queued' || Date.now() >= due) return session;
    return watch(due - Date.now(), ({ state }) => state !== 'queued');
  }
}
