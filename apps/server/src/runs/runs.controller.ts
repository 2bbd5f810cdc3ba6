import { extname } from 'node:path';
import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { artifactNameSchema, type Listing, type Run, runRequestSchema, runSchema } from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Departure, Described, listingOf } from '../http/decorators.js';
import { waitSchema } from '../http/schema.pipe.js';
import { REPORT_POLICY } from './reports/html.js';
import { REPORT_NAMES } from './run-store.js';
import { type ParsedRunRequest, RunsService } from './runs.service.js';

/** A host chooses a picture's name, and must not make the farm serve a page by that. */
function contentTypeOf(name: string): string {
  const isKnown = /\.(png|jpe?g)$/i.test(name) || REPORT_NAMES.some((report) => report === name);
  return isKnown ? extname(name) : 'application/octet-stream';
}

@Controller('api/v1/runs')
export class RunsController {
  constructor(private readonly runs: RunsService) {}

  @Post()
  @Allow('use')
  @Described({ summary: 'Replay scripts.', answer: runSchema })
  submitRun(@Caller() caller: Principal, @Body({ schema: runRequestSchema }) request: ParsedRunRequest): Promise<Run> {
    return this.runs.submit(caller, request);
  }

  @Get()
  @Allow('use')
  @Described({ summary: 'List the newest runs.', answer: listingOf(runSchema) })
  async listRuns(@Caller() caller: Principal): Promise<Listing<Run>> {
    return { items: await this.runs.list(caller) };
  }

  @Get(':id')
  @Allow('use')
  @Described({ summary: 'Read a run, waiting until its revision is past `after`.', answer: runSchema })
  getRun(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query('after', { schema: z.coerce.number().int().optional() }) after: number | undefined,
    @Query('wait', { schema: waitSchema }) seconds: number,
    @Departure() signal: AbortSignal,
  ): Promise<Run> {
    return this.runs.watch(caller, id, after, seconds, signal);
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Allow('use')
  @Described({ summary: 'Cancel the scripts of a run that have not ended.', answer: runSchema })
  cancelRun(@Caller() caller: Principal, @Param('id') id: string): Promise<Run> {
    return this.runs.cancel(caller, id);
  }

  @Get(':id/artifacts/:name')
  @Allow('use')
  @Described({ summary: 'Download a report or a picture.' })
  async getArtifact(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Param('name', { schema: artifactNameSchema }) name: string,
    @Res() response: Response,
  ): Promise<void> {
    const content = await this.runs.artifact(caller, id, name);
    response.set({ 'content-security-policy': REPORT_POLICY, 'x-content-type-options': 'nosniff' });
    response.type(contentTypeOf(name)).send(content);
  }
}
