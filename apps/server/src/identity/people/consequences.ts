import { Injectable } from '@nestjs/common';
import { Principals } from '../../auth/principals.js';
import { ceilingOf, type Standing } from '../../auth/roles.js';
import { NAMED_KINDS, Tokens } from '../../auth/tokens.js';
import { DevicesService } from '../../fleet/devices.service.js';
import { Database } from '../../infrastructure/database/database.js';
import { RunsService } from '../../runs/runs.service.js';
import { Releases } from '../../sessions/scheduling/releases.js';

/** Ends what a user may no longer have. It reads how they stand now, so it can be repeated after a failure. */
@Injectable()
export class Consequences {
  constructor(
    private readonly database: Database,
    private readonly principals: Principals,
    private readonly tokens: Tokens,
    private readonly releases: Releases,
    private readonly runs: RunsService,
    private readonly devices: DevicesService,
  ) {}

  async follow(userId: string): Promise<void> {
    this.principals.announce(userId);
    const standing = await this.principals.standingOf(userId);
    if (!standing?.isAdmin) await this.database.link.deleteMany({ where: { madeBy: userId } });
    if (standing) return this.narrow(userId, standing);

    // The CI and join tokens that they made are the team's, and stay as they are.
    await this.database.link.deleteMany({ where: { userId } });
    await this.tokens.revoke({ userId });
    await this.endWork(userId, [], 'Its owner was disabled.');
    await this.devices.withdrawPersonal(userId);
  }

  private async narrow(userId: string, standing: Standing): Promise<void> {
    const made = await this.database.token.findMany({
      where: { owner: userId, kind: { in: NAMED_KINDS }, projectId: { not: null } },
    });
    for (const token of made) {
      const ceiling = ceilingOf(standing, token.projectId as string);
      const rights = token.rights.filter((right) => ceiling.includes(right));
      const where = { hash: token.hash };
      if (rights.length === 0) await this.tokens.revoke(where);
      else if (rights.length < token.rights.length) {
        await this.database.token.updateMany({ where, data: { rights } });
        this.principals.announce(token.hash);
      }
    }
    const usable = [...standing.roles.keys()].filter((projectId) => ceilingOf(standing, projectId).includes('use'));
    await this.endWork(userId, usable, 'Its owner may no longer use phones in this project.');
  }

  private async endWork(owner: string, exceptIn: string[], reason: string): Promise<void> {
    const where = { owner, projectId: { notIn: exceptIn } };
    await this.tokens.revoke({ subject: owner, kind: 'session', projectId: where.projectId });
    // Runs first, or each would ask for a new session.
    await this.runs.cancelAll(where, reason);
    await this.releases.end(where, 'ended', reason);
  }
}
