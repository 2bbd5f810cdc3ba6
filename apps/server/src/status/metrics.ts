import { Injectable } from '@nestjs/common';
import { deviceSchema } from '#contract';
import { DevicesService } from '../fleet/devices.service.js';
import { Database } from '../infrastructure/database/database.js';

function gauge(name: string, help: string, value: number | [state: string, count: number][]): string {
  const samples =
    typeof value === 'number'
      ? [`${name} ${value}`]
      : value.map(([state, count]) => `${name}{state="${state}"} ${count}`);
  return [`# HELP ${name} ${help}`, `# TYPE ${name} gauge`, ...samples, ''].join('\n');
}

@Injectable()
export class Metrics {
  constructor(
    private readonly database: Database,
    private readonly devices: DevicesService,
  ) {}

  async read(): Promise<string> {
    const { session, host, run } = this.database;
    const devices = await this.devices.list();
    const devicesByState = deviceSchema.shape.state.options.map((state): [string, number] => [
      state,
      devices.filter((device) => device.state === state).length,
    ]);
    return [
      gauge('tapyard_devices', 'Devices, by state.', devicesByState),
      gauge('tapyard_sessions', "Live sessions, runs' own included, by state.", [
        ['queued', await session.count({ where: { state: 'queued' } })],
        ['active', await session.count({ where: { state: 'active' } })],
      ]),
      gauge('tapyard_hosts_connected', 'Hosts with a link.', await host.count({ where: { linkId: { not: null } } })),
      gauge('tapyard_runs_unfinished', 'Runs that wait or run.', await run.count({ where: { finishedAt: null } })),
      gauge('process_resident_memory_bytes', 'Resident memory of this server copy.', process.memoryUsage.rss()),
    ].join('');
  }
}
