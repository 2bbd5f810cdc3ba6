import { Injectable } from '@nestjs/common';
import type { Prisma } from '../generated/client.js';
import { Database, storable } from '../infrastructure/database/database.js';

export interface Happening {
  /** A subject. */
  actor: string;
  /** Absent for what concerns the whole farm. */
  projectId?: string;
  action: string;
  outcome?: string;
  sessionId?: string;
  runId?: string | null;
  deviceId?: string;
  /** Never a secret, or text that was typed. */
  details?: object;
}

const LONGEST_TEXT = 500;
const LONGEST_DETAILS = 20_000;

function column(text: string): string {
  return storable(text.slice(0, LONGEST_TEXT));
}

export function auditRow(happening: Happening, at = new Date()): Prisma.AuditEntryCreateManyInput {
  const { actor, projectId, action, outcome = 'ok', sessionId, runId, deviceId, details = {} } = happening;
  const json = JSON.stringify(details, (_key, value: unknown) => (typeof value === 'string' ? column(value) : value));
  return {
    at,
    projectId,
    actor: column(actor),
    action: column(action),
    outcome,
    sessionId: sessionId && column(sessionId),
    runId: runId && column(runId),
    deviceId: deviceId && column(deviceId),
    details: json.length > LONGEST_DETAILS ? JSON.stringify({ start: json.slice(0, LONGEST_DETAILS) }) : json,
  };
}

/** Writes the audit log. No route changes or removes an entry. */
@Injectable()
export class Audit {
  constructor(private readonly database: Database) {}

  async record(happening: Happening): Promise<void> {
    await this.database.auditEntry.createMany({ data: auditRow(happening) });
  }
}
