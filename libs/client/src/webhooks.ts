import type { AddedWebhook, Webhook, WebhookDelivery, WebhookRequest } from '#contract';
import type { Rest } from './rest.js';

export class WebhooksClient {
  constructor(private readonly rest: Rest) {}

  add(request: WebhookRequest): Promise<AddedWebhook> {
    return this.rest.json('POST', ['webhooks'], { body: request });
  }

  list(): Promise<Webhook[]> {
    return this.rest.list(['webhooks']);
  }

  async remove(id: string): Promise<void> {
    await this.rest.bytes('DELETE', ['webhooks', id]);
  }

  ping(id: string): Promise<{ deliveryId: string }> {
    return this.rest.json('POST', ['webhooks', id, 'ping']);
  }

  deliveries(id: string): Promise<WebhookDelivery[]> {
    return this.rest.list(['webhooks', id, 'deliveries']);
  }
}
