import { Injectable } from '@nestjs/common';
import { type DeviceOutcome, type Enrolment, type HistoryEntry, LIMITS, type TagChange } from '#contract';
import type { Principal } from '../../auth/principal.js';
import type { Prisma } from '../../generated/client.js';
import { ApiError, badRequest, notFound } from '../../http/api-error.js';
import { Database, type Transaction } from '../../infrastructure/database/database.js';
import { type DeviceRow, readDevices } from '../device-rows.js';
import { DevicesService } from '../devices.service.js';
import { enrolling } from '../enrolling.js';
import { History, noteHistory } from '../history.js';
import { settleTwins } from '../twins.js';
import { Evictions, forgetDevices, sessionsOn } from './evictions.js';

/** What an admin's request does to a device's row. */
interface Change {
  data?: Prisma.DeviceUpdateInput;
  /** For its history. */
  text: string;
}

export interface Changed {
  /** As it was before. */
  row: DeviceRow;
  text: string;
  sessionIds: string[];
}

/** What a farm admin changes about a device. None of it reaches the phone: `Tender` does that. */
@Injectable()
export class DeviceAdmin {
  constructor(
    private readonly database: Database,
    private readonly devices: DevicesService,
    private readonly history: History,
    private readonly evictions: Evictions,
  ) {}

  async enrol(caller: Principal, id: string, enrolment: Enrolment): Promise<void> {
    await this.change(caller, id, async (_row, tx) => ({
      data: enrolling(await tx.device.findUniqueOrThrow({ where: { id } }), enrolment, caller.subject),
      text: `Enrolled as ${enrolment.mode}.`,
    }));
  }

  async tag(caller: Principal, id: string, { add = [], remove = [] }: TagChange): Promise<DeviceOutcome> {
    const { text } = await this.change(caller, id, (row) => {
      const tags = [...new Set([...row.tags.filter((tag) => !remove.includes(tag)), ...add])].sort();
      if (tags.length > LIMITS.deviceTags) throw badRequest(`A device may have ${LIMITS.deviceTags} tags.`);
      return { data: { tags }, text: tags.length > 0 ? `Tagged ${tags.join(', ')}.` : 'It has no tags now.' };
    });
    return this.outcome(caller, id, [text]);
  }

  /** With a note, it is maintenance. Without, a drain. */
  async hold(caller: Principal, id: string, note: string | null): Promise<DeviceOutcome> {
    const { sessionIds } = await this.change(caller, id, () => ({
      data: { hold: note === null ? 'drain' : 'maintenance', note },
      text: note === null ? 'Drained.' : `Set aside for maintenance: ${JSON.stringify(note)}.`,
    }));
    const goingOn = sessionIds.map((session) => `The session ${session} goes on until it ends or is released.`);
    return this.outcome(caller, id, [`${id} takes no new sessions.`, ...goingOn]);
  }

  async release(caller: Principal, id: string, note?: string): Promise<DeviceOutcome> {
    const why = note === undefined ? '' : `: ${JSON.stringify(note)}`;
    const { sessionIds } = await this.change(caller, id, (row) => {
      if (row.lease !== 'active') throw new ApiError(409, 'not_leased', `No session holds ${id}.`);
      return { text: `Released by force${why}.` };
    });
    return this.outcome(caller, id, await this.evictions.end(sessionIds, `An admin released ${id}${why}.`));
  }

  async remove(caller: Principal, id: string): Promise<void> {
    await this.change(caller, id, async ({ isLinked, isPresent, host, lease }, tx) => {
      if (isLinked && isPresent) {
        throw new ApiError(409, 'busy', `${id} is connected. Unplug it, or stop its host ${host}, first.`);
      }
      if (lease === 'active') throw new ApiError(409, 'busy', `A session holds ${id}. End it, or release the device.`);
      await forgetDevices(tx, { id });
      return { text: 'Removed.' };
    });
  }

  /** A removed device keeps its history. */
  async historyOf(id: string, limit: number): Promise<HistoryEntry[]> {
    const device = await this.database.device.findUnique({ where: { id }, select: { hostId: true } });
    if (!device) throw notFound('device', id);
    return this.history.read({ hostId: device.hostId, deviceId: id }, limit);
  }

  /** No lease is granted between `decide` and the change that it makes. */
  async change(
    caller: Principal,
    id: string,
    decide: (row: DeviceRow, tx: Transaction) => Change | Promise<Change>,
  ): Promise<Changed> {
    const { hostIds, ...changed } = await this.database.withBoardLock(async (tx) => {
      const [row] = await readDevices(tx, [id]);
      if (!row) throw notFound('device', id);
      const { data, text } = await decide(row, tx);
      if (data) await tx.device.update({ where: { id }, data });
      await noteHistory(tx, [{ hostId: row.hostId, deviceId: id, type: 'admin', text, by: caller.subject }]);
      return { row, text, sessionIds: await sessionsOn(tx, { id }), hostIds: await settleTwins(tx) };
    });
    this.devices.announceChange([changed.row.hostId, ...hostIds]);
    return changed;
  }

  async outcome(caller: Principal, id: string, sentences: string[]): Promise<DeviceOutcome> {
    return { message: sentences.join(' '), device: await this.devices.get(caller, id) };
  }
}
