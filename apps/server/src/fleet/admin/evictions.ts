import { Injectable } from '@nestjs/common';
import type { Prisma } from '../../generated/client.js';
import type { Transaction } from '../../infrastructure/database/database.js';
import { Releases } from '../../sessions/scheduling/releases.js';

export async function sessionsOn(tx: Transaction, device: Prisma.DeviceWhereInput): Promise<string[]> {
  const leases = await tx.lease.findMany({ where: { device, state: 'active' }, select: { sessionId: true } });
  return [...new Set(leases.map(({ sessionId }) => sessionId))];
}

/** If a host reports one again, it comes back as a device that was never enrolled, and is cleaned once it is. */
export async function forgetDevices(tx: Transaction, device: Prisma.DeviceWhereInput): Promise<void> {
  const unenrolled = { mode: null, apps: [], owner: null, hostEnrolment: null };
  await tx.device.updateMany({
    where: device,
    data: { removed: true, ...unenrolled, tags: [], hold: null, note: null, yieldsTo: null },
  });
  await tx.lease.updateMany({
    where: { device, state: 'cleaning' },
    data: { state: 'released', releasedAt: new Date(), clean: false },
  });
}

/** Ends sessions for an admin. Both the holder and the admin are told. */
@Injectable()
export class Evictions {
  constructor(private readonly releases: Releases) {}

  /** Answers a sentence for each session. */
  async end(sessionIds: string[], reason: string): Promise<string[]> {
    if (sessionIds.length > 0) await this.releases.end({ id: { in: sessionIds } }, 'ended', reason);
    return sessionIds.map((id) => `The session ${id} was ended.`);
  }
}
