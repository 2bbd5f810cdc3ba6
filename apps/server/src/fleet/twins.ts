import type { Transaction } from '../infrastructure/database/database.js';

/** One of the rows of a phone that has been on several hosts. */
interface Twin {
  id: string;
  hostId: string;
  hardwareId: string;
  yieldsTo: string | null;
  isLeased: boolean;
  /** Enrolled and plugged in, on a host that has not gone. */
  isUsable: boolean;
}

/** A lease keeps a phone where it is, even unplugged. So does being there first, while it can be used there. */
function ownerAmong(twins: Twin[]): Twin | undefined {
  const usable = twins.filter(({ isUsable }) => isUsable);
  const isOwner = ({ yieldsTo }: Twin): boolean => yieldsTo === null;
  return twins.find(({ isLeased }) => isLeased) ?? usable.find(isOwner) ?? usable[0] ?? twins.find(isOwner) ?? twins[0];
}

/**
 * Lets one host at a time serve each phone, and answers the hosts for which that changed. A row never moves to another
 * host, or any host could take over an enrolment by naming its serial. The caller holds the board's lock.
 */
export async function settleTwins(tx: Transaction): Promise<string[]> {
  const twins = await tx.$queryRaw<Twin[]>`
    SELECT d.id, d."hostId", d."hardwareId", d."yieldsTo",
           d.mode IS NOT NULL AND d."lostAt" IS NULL AND h.departure IS NULL AS "isUsable",
           EXISTS (SELECT FROM "Lease" l WHERE l."deviceId" = d.id AND l.state = 'active') AS "isLeased"
    FROM "Device" d JOIN "Host" h ON h.id = d."hostId"
    WHERE NOT d.removed AND (d."yieldsTo" IS NOT NULL OR d."hardwareId" IN (
      SELECT "hardwareId" FROM "Device" WHERE NOT removed GROUP BY 1 HAVING count(DISTINCT "hostId") > 1))
    ORDER BY d.rank`;
  const byPhone = new Map<string, Twin[]>();
  for (const twin of twins) byPhone.set(twin.hardwareId, [...(byPhone.get(twin.hardwareId) ?? []), twin]);

  const hostIds = new Set<string>();
  for (const rows of byPhone.values()) {
    const owner = ownerAmong(rows) as Twin;
    for (const twin of rows) {
      // A host tells its own phones apart, whatever they call themselves.
      const yieldsTo = twin.hostId === owner.hostId ? null : owner.id;
      if (yieldsTo === twin.yieldsTo) continue;
      await tx.device.update({ where: { id: twin.id }, data: { yieldsTo } });
      hostIds.add(twin.hostId);
    }
  }
  return [...hostIds];
}
