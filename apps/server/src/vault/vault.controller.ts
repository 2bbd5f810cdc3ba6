import { Body, Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import { type Listing, type VaultEntry, vaultEntrySchema, type VaultWrite, vaultWriteSchema } from '#contract';
import { Audited } from '../audit/audited.js';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described, listingOf } from '../http/decorators.js';
import { VaultService } from './vault.service.js';

@Controller('api/v1/vault')
export class VaultController {
  constructor(private readonly vault: VaultService) {}

  @Get()
  @Allow('use', 'admin')
  @Described({ summary: "List the vault's entries, without their values.", answer: listingOf(vaultEntrySchema) })
  async listVault(@Caller() caller: Principal): Promise<Listing<VaultEntry>> {
    return { items: await this.vault.list(caller.projectId) };
  }

  @Post()
  @HttpCode(200)
  @Allow('admin')
  @Audited((_, answer?: Listing<VaultEntry>) => ({
    entries: answer?.items.map(({ name, kind, apps, devices }) => ({ name, kind, apps, devices })),
  }))
  @Described({
    summary: 'Store secrets, accounts and passcodes, all or none, each in place of any entry of its name.',
    answer: listingOf(vaultEntrySchema),
  })
  async storeInVault(
    @Caller() caller: Principal,
    @Body({ schema: vaultWriteSchema }) { items }: VaultWrite,
  ): Promise<Listing<VaultEntry>> {
    return { items: await this.vault.store(caller.projectId, items) };
  }

  @Delete(':name')
  @HttpCode(204)
  @Allow('admin')
  @Described({ summary: 'Remove an entry from the vault.' })
  removeFromVault(@Caller() caller: Principal, @Param('name') name: string): Promise<void> {
    return this.vault.remove(caller.projectId, name);
  }

  @Post('reset')
  @HttpCode(204)
  @Allow('operate')
  @Described({ summary: "Give up a lost key, and with it every project's vault. Refused by a copy that has the key." })
  resetVault(): Promise<void> {
    return this.vault.reset();
  }
}
