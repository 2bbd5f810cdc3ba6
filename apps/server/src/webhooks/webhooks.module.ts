import { Global, Module } from '@nestjs/common';
import { Courier } from './courier.js';
import { WebhooksController } from './webhooks.controller.js';
import { Webhooks } from './webhooks.js';

@Global()
@Module({ controllers: [WebhooksController], providers: [Webhooks, Courier], exports: [Webhooks] })
export class WebhooksModule {}
