import type { Command } from 'commander';
import { lazily, option } from './options.js';

export function declareFleet(program: Command): void {
  const fleet = (): Promise<typeof import('../commands/fleet.js')> => import('../commands/fleet.js');
  const devices = program
    .command('devices')
    .description('list the phones')
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(fleet, 'listDevices'));
  devices
    .command('enrol <id>')
    .description('let a new phone be leased')
    .addOption(option.dedicated())
    .addOption(option.personal())
    .action(lazily(fleet, 'enrolDevice'));
  devices
    .command('remove <id>')
    .description('forget a phone that is offline and not leased')
    .action(lazily(fleet, 'removeDevice'));
}
