import { Injectable } from '@nestjs/common';
import type { EventBatch, HostEvent } from '#contract';
import type { Lease } from '../generated/client.js';
import { Database, storable, type Transaction } from '../infrastructure/database/database.js';

/** An event that is new, and is about a lease on one of the sender's own devices. */
export interface FreshEvent {
  at: string;
  event: HostEvent;
  lease: Lease;
}

/** Stores the events that concern it. It may answer what to do once they are committed. */
export type EventReader = (tx: Transaction, events: FreshEvent[]) => Promise<(() => void) | void>;

/** Stores each of a host's events once: a batch and the journal's new position are one transaction. */
@Injectable()
export class HostJournal {
  private readonly readers: EventReader[] = [];

  constructor(private readonly database: Database) {}

  addReader(reader: EventReader): void {
    this.readers.push(reader);
  }

  async store(hostId: string, { journalId, entries }: EventBatch): Promise<{ storedUpTo: number }> {
    const id = storable(journalId);
    const followUps: (() => void)[] = [];
    const storedUpTo = await this.database.$transaction(async (tx) => {
      // The update changes nothing. It locks the row against the same batch arriving on a newer link.
      const [journal] = await tx.$queryRaw<{ storedUpTo: bigint }[]>`
        INSERT INTO "Journal" ("hostId", id, "storedUpTo") VALUES (${hostId}, ${id}, 0)
        ON CONFLICT ("hostId", id) DO UPDATE SET id = excluded.id RETURNING "storedUpTo"`;
      let position = Number(journal?.storedUpTo);
      const unseen: EventBatch['entries'] = [];
      for (const entry of entries) {
        if (entry.seq <= position) continue;
        position = entry.seq;
        unseen.push(entry);
      }
      if (unseen.length === 0) return position;

      const leaseIds = [...new Set(unseen.map(({ event }) => storable(event.leaseId)))];
      const leases = await tx.lease.findMany({ where: { id: { in: leaseIds }, device: { hostId } } });
      const events = unseen.flatMap(({ at, event }) => {
        const lease = leases.find((candidate) => candidate.id === event.leaseId);
        return lease ? [{ at, event, lease }] : [];
      });
      for (const read of this.readers) {
        const followUp = await read(tx, events);
        if (followUp) followUps.push(followUp);
      }
      await tx.journal.updateMany({ where: { hostId, id }, data: { storedUpTo: position } });
      return position;
    });
    for (const followUp of followUps) followUp();
    return { storedUpTo };
  }
}
