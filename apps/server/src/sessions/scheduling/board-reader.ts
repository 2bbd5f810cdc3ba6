import { Injectable } from '@nestjs/common';
import { type DeviceRow, deviceView, readDevices } from '../../fleet/device-rows.js';
import { Prisma } from '../../generated/client.js';
import { Cluster } from '../../infrastructure/cluster.js';
import type { Statements } from '../../infrastructure/database/pipeline.js';
import { Settings } from '../../infrastructure/settings.js';
import type { Board, Request, Share } from './board.js';
import { Pools } from './pools.js';
import { type Candidate, factsOf, isPersonal } from './rules.js';

type Ticketed = Request & { ticket: number };

interface Rows {
  tickets: number[] | null;
  requests: Ticketed[] | null;
  holders: [deviceId: string, projectId: string | null][] | null;
  shares: (Share & { projectId: string })[] | null;
}

interface Fleet extends Pick<Board, 'devices' | 'pools'> {
  facts: string;
  reservations: string;
  version: number;
  readAt: number;
}

/** Requests that have left the queue are forgotten once there are this many. */
const MOST_DEPARTED = 500;

/** Whether the device of a lease `l` can be cleaned up now. */
const IS_WITHIN_REACH = Prisma.sql`(
  SELECT d."lostAt" IS NULL AND h."linkId" IS NOT NULL
  FROM "Device" d JOIN "Host" h ON h.id = d."hostId" WHERE d.id = l."deviceId")`;

function candidateOf(row: DeviceRow, reservedFor: string | undefined): Candidate {
  const device = deviceView({ ...row, lease: null });
  return { ...device, owner: row.owner, reservedFor: isPersonal(device) ? undefined : reservedFor };
}

/** An announcement may be late or lost, so a device is granted only once its row has borne the board out. */
export function isAsRead(device: Candidate, row: DeviceRow | undefined): boolean {
  if (!row || deviceView(row).state !== 'ready') return false;
  return JSON.stringify(factsOf(candidateOf(row, device.reservedFor))) === JSON.stringify(factsOf(device));
}

function milliseconds(column: string): Prisma.Sql {
  return Prisma.raw(`coalesce((extract(epoch FROM "${column}") * 1000)::float8, 0)`);
}

/** One statement, so that it shows one moment. */
async function readRows(tx: Statements, afterTicket: number): Promise<Rows> {
  const [rows] = await tx.$queryRaw<[Rows]>`
    SELECT
      (SELECT array_to_json(array_agg(ticket ORDER BY ticket)) FROM "Session" WHERE state = 'queued') AS tickets,
      (SELECT json_agg(request) FROM (
        SELECT id, ticket, "projectId", owner, "runId", priority, selectors, apps, avoid,
               ${milliseconds('createdAt')} AS "askedAt"
        FROM "Session" WHERE state = 'queued' AND ticket > ${afterTicket}) request) AS requests,
      (SELECT json_agg(ARRAY["deviceId", CASE WHEN state = 'active' OR ${IS_WITHIN_REACH} THEN "projectId" END])
       FROM "Lease" l WHERE state <> 'released') AS holders,
      (SELECT json_agg(share ORDER BY "projectId") FROM (
        SELECT "projectId", "limit", reserved, "maxPriority",
               ${milliseconds('servedAt')} AS "servedAt", ${milliseconds('rescuedAt')} AS "rescuedAt"
        FROM "Share") share) AS shares`;
  return rows;
}

/**
 * Reads the board without reading all of it. Who waits, who holds what, and the shares come from the rows each time.
 * What a request asks for is read once, and the devices when a change is announced or a tick has passed.
 */
@Injectable()
export class BoardReader {
  /** Rises whenever the devices must be read again. */
  fleetVersion = 0;
  private fleet?: Fleet;
  private requests = new Map<number, Ticketed>();
  private newestTicket = 0;

  constructor(
    private readonly settings: Settings,
    cluster: Cluster,
  ) {
    cluster.subscribe('board', () => this.forgetFleet());
    cluster.subscribe('everything', () => {
      this.forgetFleet();
      this.requests = new Map();
    });
  }

  forgetFleet(): void {
    this.fleetVersion += 1;
  }

  async read(tx: Statements, afterTicket = this.newestTicket): Promise<Board> {
    const known = this.requests;
    const { tickets, requests, holders, shares } = await readRows(tx, afterTicket);
    for (const request of requests ?? []) {
      if (!known.has(request.ticket)) known.set(request.ticket, request);
    }
    const queue: Ticketed[] = [];
    for (const ticket of tickets ?? []) {
      const request = known.get(ticket);
      // Tickets are not committed in the order in which they are drawn.
      if (!request) return this.read(tx, ticket - 1);
      queue.push(request);
    }
    this.newestTicket = Math.max(this.newestTicket, queue.at(-1)?.ticket ?? 0);
    if (known.size > queue.length + MOST_DEPARTED) {
      this.requests = new Map(queue.map((request) => [request.ticket, request]));
    }

    const { devices, pools } = await this.readFleet(tx, shares ?? []);
    const byProject = new Map(shares?.map((share) => [share.projectId, share]));
    return { now: Date.now(), devices, pools, holders: new Map(holders), queue, shares: byProject };
  }

  private async readFleet(tx: Statements, shares: NonNullable<Rows['shares']>): Promise<Fleet> {
    const pairs = shares.flatMap(({ projectId, reserved }) => reserved.map((id) => [id, projectId] as const));
    const reservations = JSON.stringify(pairs);
    const { fleet, fleetVersion: version } = this;
    const readAt = Date.now();
    const isCurrent = fleet?.version === version && readAt - fleet.readAt < this.settings.clocks.tickMs;
    if (isCurrent && fleet.reservations === reservations) return fleet;

    const reservers = new Map(pairs);
    const devices = (await readDevices(tx)).map((row) => candidateOf(row, reservers.get(row.id)));
    const facts = JSON.stringify(devices.map(factsOf));
    const pools = this.fleet?.facts === facts ? this.fleet.pools : new Pools(devices);
    this.fleet = { devices, pools, facts, reservations, version, readAt };
    return this.fleet;
  }
}
