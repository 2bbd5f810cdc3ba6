import { Body, Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import type { AddedWebhook, Listing, Webhook, WebhookDelivery, WebhookRequest } from '#contract';
import { addedWebhookSchema, webhookDeliverySchema, webhookRequestSchema, webhookSchema } from '#contract';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described, listingOf } from '../http/decorators.js';
import { Courier } from './courier.js';
import { Webhooks } from './webhooks.js';

@Controller('api/v1/webhooks')
export class WebhooksController {
  constructor(
    private readonly webhooks: Webhooks,
    private readonly courier: Courier,
  ) {}

  @Post()
  @Allow('admin')
  @Audited((_request, added?: AddedWebhook) => ({ origin: added?.origin, events: added?.events }))
  @Described({ summary: 'Add a webhook. Its signing secret is shown once.', answer: addedWebhookSchema })
  addWebhook(
    @Caller() caller: Principal,
    @Body({ schema: webhookRequestSchema }) request: WebhookRequest,
  ): Promise<AddedWebhook> {
    return this.webhooks.add(caller, request);
  }

  @Get()
  @Allow('admin')
  @Described({ summary: "List the project's webhooks.", answer: listingOf(webhookSchema) })
  async listWebhooks(@Caller() caller: Principal): Promise<Listing<Webhook>> {
    return { items: await this.webhooks.list(caller) };
  }

  @Delete(':id')
  @HttpCode(204)
  @Allow('admin')
  @Described({ summary: 'Remove a webhook, and what it has yet to deliver.' })
  removeWebhook(@Caller() caller: Principal, @Param('id') id: string): Promise<void> {
    return this.webhooks.remove(caller, id);
  }

  @Post(':id/ping')
  @HttpCode(202)
  @Allow('admin')
  @Described({ summary: 'Send a webhook the event `ping`.', answer: z.object({ deliveryId: z.string() }) })
  async pingWebhook(@Caller() caller: Principal, @Param('id') id: string): Promise<{ deliveryId: string }> {
    const deliveryId = await this.webhooks.ping(caller, id);
    await this.courier.sendWhatIsDue();
    return { deliveryId };
  }

  @Get(':id/deliveries')
  @Allow('admin')
  @Described({ summary: "List a webhook's newest deliveries.", answer: listingOf(webhookDeliverySchema) })
  async listDeliveries(@Caller() caller: Principal, @Param('id') id: string): Promise<Listing<WebhookDelivery>> {
    return { items: await this.webhooks.deliveries(caller, id) };
  }
}
