import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { type OpenedSecret, openedSecretSchema, type SecretRequest, secretRequestSchema } from '#contract';
import { Allow, Caller, type Principal } from '../auth/principal.js';
import { Described } from '../http/decorators.js';
import { LeaseSecrets } from './lease-secrets.js';

@Controller('api/v1/host/leases/:leaseId/vault')
export class HostVaultController {
  constructor(private readonly secrets: LeaseSecrets) {}

  @Post('secret')
  @HttpCode(200)
  @Allow('host')
  @Described({ summary: 'Open one value, for an active lease on one of your devices.', answer: openedSecretSchema })
  openSecret(
    @Caller() host: Principal,
    @Param('leaseId') leaseId: string,
    @Body({ schema: secretRequestSchema }) request: SecretRequest,
  ): Promise<OpenedSecret> {
    return this.secrets.open(host, leaseId, request);
  }

  @Post('passcode')
  @HttpCode(200)
  @Allow('host')
  @Described({ summary: "Take the leased device's passcode, for one try.", answer: openedSecretSchema })
  takePasscode(@Caller() host: Principal, @Param('leaseId') leaseId: string): Promise<OpenedSecret> {
    return this.secrets.takePasscode(host, leaseId);
  }

  @Post('passcode/accepted')
  @HttpCode(204)
  @Allow('host')
  @Described({ summary: 'Report that the passcode unlocked the device, so that it may be used again.' })
  confirmPasscode(@Caller() host: Principal, @Param('leaseId') leaseId: string): Promise<void> {
    return this.secrets.confirmPasscode(host, leaseId);
  }
}
