import { pipeline } from 'node:stream/promises';
import { Controller, Get, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { AuditEntry, AuditExport, AuditPage, Listing } from '#contract';
import { auditEntrySchema, auditExportSchema, auditPageSchema } from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described, listingOf } from '../http/decorators.js';
import { AuditReader } from './audit-reader.js';

async function* jsonLines(entries: AsyncIterable<AuditEntry>): AsyncIterable<string> {
  for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
}

async function csv(): Promise<NodeJS.ReadWriteStream> {
  const { stringify } = await import('csv-stringify');
  // A spreadsheet would run a name that starts with "=".
  return stringify({ header: true, columns: Object.keys(auditEntrySchema.shape), escape_formulas: true });
}

@Controller('api/v1/audit')
export class AuditController {
  constructor(private readonly reader: AuditReader) {}

  @Get()
  @Allow('admin', 'operate')
  @Described({ summary: 'List entries of the audit log, newest first.', answer: listingOf(auditEntrySchema) })
  async listAudit(
    @Caller() caller: Principal,
    @Query({ schema: auditPageSchema }) page: AuditPage,
  ): Promise<Listing<AuditEntry>> {
    return { items: await this.reader.page(caller, page) };
  }

  @Get('export')
  @Allow('admin', 'operate')
  @Described({ summary: 'Export the audit log as CSV or JSON Lines, oldest first.' })
  async exportAudit(
    @Caller() caller: Principal,
    @Query({ schema: auditExportSchema }) { format, ...filter }: AuditExport,
    @Res() response: Response,
  ): Promise<void> {
    response.attachment(`audit.${format}`).type(format === 'csv' ? 'text/csv' : 'application/x-ndjson');
    const entries = this.reader.all(caller, filter);
    await (format === 'csv' ? pipeline(entries, await csv(), response) : pipeline(jsonLines(entries), response));
  }
}
