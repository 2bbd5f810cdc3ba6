import { Injectable } from '@nestjs/common';
import {
  type Device,
  type DeviceReport,
  type Enrolment,
  type Health,
  SECRET_LEASE_LOST,
  type Welcome,
} from '#contract';
import type { Principal } from '../auth/principal.js';
import type { Device as StoredDevice, Lease, Prisma } from '../generated/client.js';
import { ApiError, notFound } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database, storable, type Transaction } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { deviceView, enrolmentOf, readDevices } from './device-rows.js';
import { HostLinks } from './host-links.js';

function faultOf(health: Health): string | null {
  return health.healthy ? null : storable(health.reason || 'It failed its health check. Look at the phone.');
}

/** Why a host will not serve a lease that the farm takes for active. */
function refusalOf(lease: Lease, { epochs, secretLeaseId }: DeviceReport): string | undefined {
  if (lease.id === secretLeaseId) return SECRET_LEASE_LOST;
  const isOver = epochs && (lease.epoch <= epochs.closed || lease.epoch < epochs.newest);
  return isOver ? "It had ended before the farm's database was restored." : undefined;
}

/** The columns for a new enrolment. A lease that was granted under another one is revoked. */
function enrolling(device: StoredDevice, enrolment: Enrolment, subject: string): Prisma.DeviceUpdateInput {
  const { mode } = enrolment;
  const { apps, owner } = mode === 'personal' ? { apps: enrolment.apps, owner: subject } : { apps: [], owner: null };
  const isSame = device.mode === mode && device.owner === owner && device.apps.join('\n') === apps.join('\n');
  return isSame ? {} : { mode, apps, owner, revokedEpoch: device.epoch };
}

/** People type a device's id, so it is made from the name. */
async function unusedId(tx: Transaction, { name, platform }: DeviceReport): Promise<string> {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/['’\p{M}]/gu, '')
    .match(/[a-z\d]+/g) ?? [platform];
  const plain = words.join('-').slice(0, 40);
  let id = plain;
  while (await tx.device.count({ where: { id } })) id = newId(plain, 4);
  return id;
}

@Injectable()
export class DevicesService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly cluster: Cluster,
    private readonly jobs: Jobs,
    private readonly links: HostLinks,
  ) {}

  async list(): Promise<Device[]> {
    return (await readDevices(this.database)).map(deviceView);
  }

  async enrol(caller: Principal, id: string, enrolment: Enrolment): Promise<Device> {
    const { hostId, rows } = await this.database.withBoardLock(async (tx) => {
      const device = await tx.device.findUnique({ where: { id, removed: false } });
      if (!device) throw notFound('device', id);
      await tx.device.update({ where: { id }, data: enrolling(device, enrolment, caller.subject) });
      return { hostId: device.hostId, rows: await readDevices(tx) };
    });
    // A host that is away hears of it when it registers.
    const route = await this.links.routeTo(hostId);
    if (route) await this.links.send(route, 'changed', {});
    this.announceChange();
    return rows.map(deviceView).find((device) => device.id === id) as Device;
  }

  /** If a host reports it again, it comes back as a device that was never enrolled. */
  async remove(id: string): Promise<void> {
    await this.database.withBoardLock(async (tx) => {
      const row = (await readDevices(tx)).find((device) => device.id === id);
      if (!row) throw notFound('device', id);
      if (deviceView(row).state !== 'offline') {
        throw new ApiError(409, 'busy', `${id} is connected. Unplug it, or stop its host ${row.host}, first.`);
      }
      if (row.lease === 'active') {
        throw new ApiError(409, 'busy', `A session holds ${id}. End it, or wait until the device counts as lost.`);
      }
      const unenrolled = { mode: null, apps: [], owner: null, hostEnrolment: null };
      await tx.device.update({ where: { id }, data: { removed: true, ...unenrolled } });
    });
    this.announceChange();
  }

  /** Stores all that a host has now. The caller holds the board's lock. */
  async register(
    tx: Transaction,
    host: Principal & { hostId: string },
    reports: DeviceReport[],
  ): Promise<Welcome['devices']> {
    const { hostId } = host;
    await tx.device.updateMany({
      where: { hostId, lostAt: null, serial: { notIn: reports.map(({ serial }) => serial) } },
      data: { lostAt: fromNow(this.settings.clocks.hostTimeoutMs) },
    });

    const welcomed: Welcome['devices'] = [];
    for (const report of reports) {
      const { serial, name, platform, kind, model = null, osVersion = null, preparing = false } = report;
      const facts = { name, platform, kind, model, osVersion, preparing, fault: faultOf(report.health), lostAt: null };
      const known =
        (await tx.device.findUnique({ where: { hostId_serial: { hostId, serial } } })) ??
        (await tx.device.create({ data: { id: await unusedId(tx, report), hostId, serial, ...facts } }));

      const asked = host.rights.includes('enrol') ? report.enrolment : undefined;
      const hostEnrolment = asked ? JSON.stringify(asked) : null;
      const enrolment = asked && hostEnrolment !== known.hostEnrolment ? enrolling(known, asked, host.subject) : {};
      const epoch = Math.max(known.epoch, report.epochs?.newest ?? 0);
      const { id, leases, ...stored } = await tx.device.update({
        where: { id: known.id },
        data: { ...facts, ...enrolment, hostEnrolment, epoch, removed: false },
        include: { leases: { where: { state: 'active' } } },
      });
      const [lease] = leases;
      const refusal = lease && refusalOf(lease, report);
      if (refusal) await tx.lease.update({ where: { id: lease.id }, data: { refusal } });
      welcomed.push({ serial, id, enrolment: enrolmentOf(stored), epoch, leaseId: refusal ? undefined : lease?.id });
    }
    return welcomed;
  }

  announceChange(): void {
    this.cluster.publish('board');
    this.jobs.add('sweep', {});
  }
}
