import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import {
  type FoundReference,
  foundReferenceSchema,
  inCheckout,
  type Reference,
  type ReferenceQuery,
  referenceQuerySchema,
  type ReferenceSaving,
  referenceSavingSchema,
  referenceSchema,
  variantOf,
} from '#contract';
import { Audit } from '../audit/audit.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import type { Device, Session } from '../generated/client.js';
import { ApiError, notFound } from '../http/api-error.js';
import { Described } from '../http/decorators.js';
import { Database } from '../infrastructure/database/database.js';
import { leaseObject, ObjectStore } from '../infrastructure/objects/object-store.js';
import { ReferenceStore, type Shelf } from './reference-store.js';

/** A bare WebDriverAgent does not say what phone it runs on. */
function modelOf({ model, platform }: Device, { width, height }: ReferenceQuery['screen']): string {
  return model ?? `${platform} ${Math.round(Math.min(width, height))}x${Math.round(Math.max(width, height))}`;
}

@Controller('api/v1/host/leases/:leaseId/references')
export class HostReferencesController {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly references: ReferenceStore,
    private readonly audit: Audit,
  ) {}

  @Post('find')
  @HttpCode(200)
  @Allow('host')
  @Described({
    summary: 'Fetch a reference, for an active lease on one of your devices.',
    answer: foundReferenceSchema,
  })
  async findReference(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Body({ schema: referenceQuerySchema }) query: ReferenceQuery,
  ): Promise<FoundReference> {
    const { shelf, device } = await this.leaseOf(host, leaseId);
    const variant = variantOf(modelOf(device, query.screen), query);
    const sha256 = query.checkout
      ? inCheckout(query.checkout, variant, query.name)
      : await this.references.find(shelf, { ...query, variant });
    if (!sha256) return { variant };
    const png = await this.references.picture(shelf.projectId, sha256);
    return { variant, picture: { sha256, png: png.toString('base64') } };
  }

  @Post()
  @Allow('host')
  @Described({ summary: "Make a reference of one of an active lease's pictures.", answer: referenceSchema })
  async saveReference(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Body({ schema: referenceSavingSchema }) saving: ReferenceSaving,
  ): Promise<Reference> {
    const { shelf, device, session } = await this.leaseOf(host, leaseId);
    const artifact = leaseObject({ projectId: shelf.projectId, id: leaseId }, saving.picture);
    const png = await this.objects.get(artifact);
    if (!png) throw notFound('picture', saving.picture);
    const saved = await this.references.save(shelf, saving, png, session.owner);
    await this.objects.remove(artifact);
    const place = { projectId: shelf.projectId, sessionId: session.id, runId: session.runId, deviceId: device.id };
    // Not its hash: whoever knows that can have the picture, which may be of a personal phone.
    const details = { reference: saved.id };
    await this.audit.record({ actor: session.owner, action: 'saveReference', ...place, details });
    return saved;
  }

  private async leaseOf(
    { hostId }: Principal,
    id: string,
  ): Promise<{ shelf: Shelf; device: Device; session: Session }> {
    const lease = await this.database.lease.findFirst({
      where: { id, state: 'active', device: { hostId: hostId ?? '' } },
      include: { device: true, session: true },
    });
    if (!lease) throw new ApiError(403, 'forbidden', 'That lease is not active on this host.');
    const { projectId, device, session } = lease;
    const privateTo = session.personal || device.mode === 'personal' ? session.owner : null;
    return { shelf: { projectId, privateTo }, device, session };
  }
}
