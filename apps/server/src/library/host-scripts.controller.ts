import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { type RecordedScript, recordedScriptSchema, type SavedScript, savedScriptSchema } from '#contract';
import { Audit } from '../audit/audit.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { ApiError } from '../http/api-error.js';
import { Described } from '../http/decorators.js';
import { Database } from '../infrastructure/database/database.js';
import { SavedScripts } from './saved-scripts.js';

@Controller('api/v1/host/leases/:leaseId/scripts')
export class HostScriptsController {
  constructor(
    private readonly scripts: SavedScripts,
    private readonly database: Database,
    private readonly audit: Audit,
  ) {}

  @Post()
  @HttpCode(200)
  @Allow('host')
  @Described({ summary: 'Save what was recorded in a lease on one of your devices.', answer: savedScriptSchema })
  async saveRecording(
    @Caller() { hostId }: Principal,
    @Param('leaseId') id: string,
    @Body({ schema: recordedScriptSchema }) { name, source }: RecordedScript,
  ): Promise<SavedScript> {
    // A recording that was never stopped comes while its phone is cleaned.
    const where = { id, state: { not: 'released' }, device: { hostId: hostId ?? '' } } as const;
    const lease = await this.database.lease.findFirst({ where, include: { session: { select: { owner: true } } } });
    if (!lease) throw new ApiError(403, 'forbidden', 'That lease is not live on this host.');
    const { projectId, sessionId, deviceId, session } = lease;
    const saved = await this.scripts.save(projectId, session.owner, name, source);
    const details = { name, version: saved.version };
    await this.audit.record({ actor: session.owner, action: 'saveRecording', projectId, sessionId, deviceId, details });
    return saved;
  }
}
