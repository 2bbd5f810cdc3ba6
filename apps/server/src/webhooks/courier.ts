import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Delivery, Webhook } from '../generated/client.js';
import { Database } from '../infrastructure/database/database.js';
import { Jobs } from '../infrastructure/jobs.js';
import { Log } from '../infrastructure/log.js';
import { fromNow } from '../infrastructure/timing.js';
import { Webhooks } from './webhooks.js';

/** After each failed try, in seconds: about a day in all. */
const PAUSES = [2, 30, 300, 1800, 2 * 3600, 6 * 3600, 16 * 3600];
/** Longer than a try takes. If the copy that claimed a delivery dies, another tries after this. */
const CLAIM_MS = 30_000;
const CLAIMED_PER_SWEEP = 200;

/** Sends the deliveries that are due, at least once each. */
@Injectable()
export class Courier implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly webhooks: Webhooks,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.jobs.handle('sweep', () => this.sendWhatIsDue());
  }

  /** It does not wait for the receivers, so a slow one holds up nothing. */
  async sendWhatIsDue(): Promise<void> {
    const claimed = await this.database.$queryRaw<(Delivery & Pick<Webhook, 'url' | 'mayReachPrivate'>)[]>`
      UPDATE "Delivery" d SET tries = tries + 1, "dueAt" = ${fromNow(CLAIM_MS)}
      FROM "Webhook" w
      WHERE w.id = d."webhookId" AND d.id IN (
        SELECT id FROM "Delivery" WHERE "dueAt" <= ${new Date()}
        ORDER BY "dueAt" LIMIT ${CLAIMED_PER_SWEEP} FOR UPDATE SKIP LOCKED)
      RETURNING d.*, w.url, w."mayReachPrivate"`;
    for (const delivery of claimed) this.log.background('sending a webhook', this.send(delivery));
  }

  private async send(delivery: Delivery & Pick<Webhook, 'url' | 'mayReachPrivate'>): Promise<void> {
    const { post } = await import('./post.js');
    const { isDelivered, result } = await post(delivery, await this.webhooks.secretOf(delivery.webhookId));
    const pause = isDelivered ? undefined : PAUSES[delivery.tries - 1];
    await this.database.delivery.updateMany({
      where: { id: delivery.id, deliveredAt: null },
      data: { result, deliveredAt: isDelivered ? new Date() : null, dueAt: pause ? fromNow(pause * 1000) : null },
    });
  }
}
