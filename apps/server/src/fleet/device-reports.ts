import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type DeviceReport, SECRET_LEASE_LOST, type Welcome } from '#contract';
import { auditRow } from '../audit/audit.js';
import type { Principal } from '../auth/principal.js';
import { type Device, type Lease, Prisma } from '../generated/client.js';
import { storable, type Transaction } from '../infrastructure/database/database.js';
import { newId } from '../infrastructure/ids.js';
import { Settings } from '../infrastructure/settings.js';
import { fromNow } from '../infrastructure/timing.js';
import { Webhooks } from '../webhooks/webhooks.js';
import { enrolmentOf, fitnessOf } from './device-rows.js';
import { enrolling } from './enrolling.js';
import { type Happening, noteHistory } from './history.js';
import { settleTwins } from './twins.js';

/** The columns that a registration writes, and that bear on who may lease a device. */
const DECIDING = [
  ...(['name', 'platform', 'kind', 'model', 'osVersion', 'hardwareId', 'lostAt', 'removed', 'epoch'] as const),
  ...(['fault', 'preparing', 'resting', 'quarantine', 'retryAt', 'faultLeaseId'] as const),
  ...(['mode', 'apps', 'owner', 'revokedEpoch', 'hostEnrolment', 'installTarget'] as const),
];
const ASSIGNMENTS = Prisma.raw([...DECIDING, 'battery'].map((column) => `"${column}" = r."${column}"`).join(', '));
/** A duration that is sent again gives a slightly different time. */
const RETRY_DRIFT_MS = 2000;

export interface Reporter extends Principal {
  hostId: string;
  hostName: string;
  isInMaintenance: boolean;
}

export interface StoredReports {
  devices: Welcome['devices'];
  /** Whether anything changed but batteries. */
  isNews: boolean;
  /** The hosts that gained or lost a phone to another. */
  affectedHostIds: string[];
}

/** Why a host will not serve a lease that the farm takes for active. */
function refusalOf(lease: Lease, { epochs, secretLeaseId }: DeviceReport): string | undefined {
  if (lease.id === secretLeaseId) return SECRET_LEASE_LOST;
  const isOver = epochs && (lease.epoch <= epochs.closed || lease.epoch < epochs.newest);
  return isOver ? "It had ended before the farm's database was restored." : undefined;
}

/** People type a device's id, so it is made from the name. */
function plainId({ name, platform }: DeviceReport): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/['’\p{M}]/gu, '')
    .match(/[a-z\d]+/g) ?? [platform];
  return words.join('-').slice(0, 40);
}

/** They begin as removed, so that they are news in the same way as a device that comes back. */
async function createRows(tx: Transaction, hostId: string, reports: DeviceReport[]): Promise<Device[]> {
  if (reports.length === 0) return [];
  const taken = new Set((await tx.device.findMany({ select: { id: true } })).map(({ id }) => id));
  const data = reports.map((report) => {
    const { serial, name, platform, kind } = report;
    let id = plainId(report);
    while (taken.has(id)) id = newId(plainId(report), 4);
    taken.add(id);
    return { id, hostId, serial, name, platform, kind, removed: true };
  });
  return tx.device.createManyAndReturn({ data });
}

function retryAtOf(known: Device, { quarantine }: DeviceReport): Date | null {
  if (!quarantine) return null;
  const retryAt = fromNow(quarantine.retryInMs);
  return known.retryAt && Math.abs(known.retryAt.getTime() - retryAt.getTime()) < RETRY_DRIFT_MS
    ? known.retryAt
    : retryAt;
}

function asReported(known: Device, report: DeviceReport, host: Reporter): Device {
  const { name, platform, kind, model = null, osVersion = null, preparing = false, health, quarantine } = report;
  const asked = host.rights.includes('enrol') ? report.enrolment : undefined;
  const hostEnrolment = asked ? JSON.stringify(asked) : null;
  return {
    ...known,
    ...{ name, platform, kind, model, osVersion, preparing, hostEnrolment, lostAt: null, removed: false },
    ...(asked && hostEnrolment !== known.hostEnrolment && enrolling(known, asked, host.subject)),
    hardwareId: report.hardwareId ?? known.hardwareId,
    fault: health.healthy ? null : storable(health.reason || 'It failed its health check. Look at the phone.'),
    battery: report.battery ?? null,
    installTarget: report.installTarget ?? null,
    resting: report.resting ? storable(report.resting) : null,
    quarantine: quarantine ? storable(quarantine.reason) : null,
    retryAt: retryAtOf(known, report),
    faultLeaseId: report.lastFault?.leaseId ?? known.faultLeaseId,
    epoch: Math.max(known.epoch, report.epochs?.newest ?? 0),
  };
}

/** How a device's history puts its state. Being prepared is no news. */
function stateOf(device: Device): string | undefined {
  if (device.removed) return undefined;
  if (device.lostAt) return 'offline: Its host no longer sees it.';
  if (!device.mode) return 'new: It waits to be enrolled.';
  const { state, reason } = fitnessOf(device);
  if (state === 'preparing') return undefined;
  return reason ? `${state}: ${reason}` : state;
}

function happeningsOf(before: Device, after: Device, report?: DeviceReport): Happening[] {
  const about = { hostId: after.hostId, deviceId: after.id };
  const happenings: Happening[] = [];
  if (report?.lastFault && after.faultLeaseId !== before.faultLeaseId) {
    happenings.push({ ...about, type: 'fault', text: report.lastFault.reason });
  }
  const text = stateOf(after);
  if (text && text !== stateOf(before)) happenings.push({ ...about, type: 'state', text });
  return happenings;
}

/** Stores all that a host has now, in a number of queries that does not grow with its devices. */
@Injectable()
export class DeviceReports {
  constructor(
    private readonly settings: Settings,
    private readonly webhooks: Webhooks,
  ) {}

  /** The caller holds the board's lock. */
  async store(tx: Transaction, host: Reporter, reports: DeviceReport[]): Promise<StoredReports> {
    const { hostId } = host;
    const bySerial = new Map(reports.map((report) => [report.serial, report]));
    const known = await tx.device.findMany({ where: { hostId } });
    const knownSerials = new Set(known.map(({ serial }) => serial));
    const unknown = [...bySerial.values()].filter(({ serial }) => !knownSerials.has(serial));

    const lostAt = fromNow(this.settings.clocks.hostTimeoutMs);
    const rows = [...known, ...(await createRows(tx, hostId, unknown))].map((before) => {
      const report = bySerial.get(before.serial);
      const after = report ? asReported(before, report, host) : { ...before, lostAt: before.lostAt ?? lostAt };
      const isNews = DECIDING.some((column) => !isDeepStrictEqual(before[column], after[column]));
      return { before, after, report, isNews };
    });
    const changed = rows.filter(
      ({ before, after, isNews }) => isNews || !isDeepStrictEqual(before.battery, after.battery),
    );
    if (changed.length > 0) {
      const json = JSON.stringify(changed.map(({ after }) => after));
      await tx.$executeRaw`
        UPDATE "Device" d SET ${ASSIGNMENTS} FROM jsonb_populate_recordset(NULL::"Device", ${json}::jsonb) r WHERE d.id = r.id`;
    }

    const news = rows.filter(({ isNews }) => isNews);
    await noteHistory(
      tx,
      news.flatMap(({ before, after, report }) => happeningsOf(before, after, report)),
    );
    const enrolments = news.flatMap(({ before, after }) => {
      const enrolment = enrolmentOf(after);
      if (isDeepStrictEqual([enrolmentOf(before), before.owner], [enrolment, after.owner])) return [];
      const details = { ...enrolment, host: host.hostName };
      return [auditRow({ actor: host.subject, action: 'enrol', deviceId: after.id, details })];
    });
    if (enrolments.length > 0) await tx.auditEntry.createMany({ data: enrolments });
    for (const { before, after } of news) {
      if (before.quarantine !== null || after.quarantine === null) continue;
      const data = {
        deviceId: after.id,
        name: after.name,
        host: host.hostName,
        reason: after.quarantine,
        retryAt: after.retryAt,
      };
      await this.webhooks.emit(tx, { type: 'device.quarantined', data });
    }
    const affectedHostIds = news.some(({ after }) => after.hardwareId !== null) ? await settleTwins(tx) : [];
    const stored = affectedHostIds.includes(hostId)
      ? await tx.device.findMany({ where: { hostId } })
      : rows.map(({ after }) => after);
    const { devices, hasRefusal } = await this.welcome(tx, host, [...bySerial.values()], stored);
    return { devices, isNews: news.length > 0 || hasRefusal, affectedHostIds };
  }

  private async welcome(
    tx: Transaction,
    { hostId, isInMaintenance }: Reporter,
    reports: DeviceReport[],
    stored: Device[],
  ): Promise<{ devices: Welcome['devices']; hasRefusal: boolean }> {
    const active = await tx.lease.findMany({ where: { state: 'active', device: { hostId } } });
    const leases = new Map(active.map((lease) => [lease.deviceId, lease]));
    const rows = new Map(stored.map((device) => [device.serial, device]));
    const devices: Welcome['devices'] = [];
    let hasRefusal = false;
    for (const report of reports) {
      const device = rows.get(report.serial) as Device;
      const { serial, id, epoch, hold, yieldsTo } = device;
      const lease = leases.get(id);
      const refusal = lease && refusalOf(lease, report);
      if (refusal) await tx.lease.update({ where: { id: lease.id }, data: { refusal } });
      hasRefusal ||= Boolean(refusal);
      const isLeftAlone = isInMaintenance || hold === 'maintenance' || yieldsTo !== null || undefined;
      const leaseId = refusal ? undefined : lease?.id;
      devices.push({ serial, id, enrolment: enrolmentOf(device), epoch, leaseId, isLeftAlone });
    }
    return { devices, hasRefusal };
  }
}
