import { Controller, Get, Header } from '@nestjs/common';
import { Allow } from '../auth/principal.js';
import { Described } from '../http/decorators.js';
import { Metrics } from './metrics.js';
import { OpenApi } from './open-api.js';
import { Readiness } from './readiness.js';

@Controller()
export class StatusController {
  constructor(
    private readonly readiness: Readiness,
    private readonly metrics: Metrics,
    private readonly openApi: OpenApi,
  ) {}

  @Get('healthz')
  @Allow('anyone')
  @Described({ summary: 'Whether the process answers.' })
  getHealth(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Allow('anyone')
  @Described({ summary: 'Whether the database, the queue, the object store and the data folder can be used.' })
  async getReadiness(): Promise<{ status: 'ok' }> {
    await this.readiness.check();
    return { status: 'ok' };
  }

  @Get('metrics')
  @Allow('monitor', 'operate')
  @Header('content-type', 'text/plain; version=0.0.4')
  @Described({ summary: "Metrics in Prometheus's text format." })
  getMetrics(): Promise<string> {
    return this.metrics.read();
  }

  @Get('api/v1/openapi.json')
  @Allow('use', 'session')
  @Described({ summary: 'This document.' })
  getOpenApi(): Promise<object> {
    return this.openApi.document();
  }
}
