import { Injectable } from '@nestjs/common';
import type { Battery, Device } from '#contract';
import type { Principal } from '../auth/principal.js';
import { Subjects } from '../auth/subjects.js';
import { notFound } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { deviceView, readDevices } from './device-rows.js';
import { noteHistory } from './history.js';
import { HostLinks } from './host-links.js';

/** What only a reader needs, and the matcher does not. The session's columns are null for a device that none holds. */
interface Details {
  id: string;
  battery: Battery | null;
  /** When it counts as lost, if it or its host stays away. */
  lostAt: Date;
  sessionId: string | null;
  runId: string | null;
  projectId: string;
  owner: string;
  endsAt: Date;
}

@Injectable()
export class DevicesService {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly links: HostLinks,
    private readonly subjects: Subjects,
  ) {}

  async list(ids?: string[]): Promise<Device[]> {
    return (await readDevices(this.database, ids)).map(deviceView);
  }

  /** With batteries and holders. Of another project's session, or one on another's personal phone, a caller learns only when it ends. */
  async listFor(caller: Principal, id?: string): Promise<Device[]> {
    const devices = await this.list(id === undefined ? undefined : [id]);
    const rows = await this.database.$queryRaw<Details[]>`
      SELECT d.id, d.battery, LEAST(d."lostAt", h."lostAt") AS "lostAt",
             s.id AS "sessionId", s."runId", s."projectId", s.owner, s."endsAt"
      FROM "Device" d
      JOIN "Host" h ON h.id = d."hostId"
      LEFT JOIN "Lease" l ON l."deviceId" = d.id AND l.state = 'active'
      LEFT JOIN "Session" s ON s.id = l."sessionId"
      WHERE d.id = ANY(${devices.map((device) => device.id)})`;
    const details = new Map(rows.map((row) => [row.id, row]));
    const names = await this.subjects.namesOf(rows.flatMap(({ sessionId, owner }) => (sessionId ? [owner] : [])));

    return devices.map((device) => {
      const { battery, lostAt, sessionId, runId, projectId, owner, endsAt } = details.get(device.id) as Details;
      const shown = { ...device, battery: battery ?? undefined };
      // The two readings are a moment apart, so the state decides whether there is a holder to speak of.
      if (!sessionId || !['leased', 'draining', 'offline'].includes(device.state)) return shown;
      const deadline = (device.state === 'offline' ? lostAt : endsAt).toISOString();
      const isHidden =
        projectId !== caller.projectId || (device.enrolment?.mode === 'personal' && owner !== caller.subject);
      if (isHidden && !caller.rights.includes('operate')) return { ...shown, deadline };
      const holder = { name: names.get(owner) ?? owner, projectId, sessionId, runId: runId ?? undefined };
      return { ...shown, deadline, holder };
    });
  }

  async get(caller: Principal, id: string): Promise<Device> {
    const [device] = await this.listFor(caller, id);
    if (!device) throw notFound('device', id);
    return device;
  }

  /** Takes a subject's personal phones out of the farm, and ends their leases. They are `new` again. */
  async withdrawPersonal(owner: string): Promise<void> {
    const withdrawn = await this.database.withBoardLock(async (tx) => {
      const rows = await tx.$queryRaw<{ deviceId: string; hostId: string }[]>`
        UPDATE "Device" SET mode = NULL, apps = '{}', owner = NULL, "revokedEpoch" = epoch
        WHERE owner = ${owner} RETURNING id AS "deviceId", "hostId"`;
      await noteHistory(
        tx,
        rows.map((row) => ({ ...row, type: 'admin', text: 'Withdrawn, since its owner has left.' })),
      );
      return rows;
    });
    this.announceChange(withdrawn.map(({ hostId }) => hostId));
  }

  /** `hostIds` have new word to fetch. One that is away, or misses this, gets it when it next registers. */
  announceChange(hostIds: string[] = []): void {
    this.cluster.publish('board');
    this.jobs.add('sweep', {});
    for (const hostId of new Set(hostIds)) this.links.tellOfChange(hostId);
  }
}
