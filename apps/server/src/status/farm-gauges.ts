import { Gauge, Registry } from 'prom-client';
import { deviceSchema } from '#contract';
import { deviceView, readDevices } from '../fleet/device-rows.js';
import { AttemptState } from '../generated/enums.js';
import type { Database } from '../infrastructure/database/database.js';
import { fromNow } from '../infrastructure/timing.js';

const RECENT_MS = 3600_000;

/** The gauges of one scrape. They are made anew, so that a value that could not be read is absent and not stale. */
export class Gauges {
  readonly registry = new Registry();

  one(name: string, help: string, value: number): void {
    this.gauge(name, help, []).set(value);
  }

  by(label: string, name: string, help: string, values: [labelValue: string, value: number][]): void {
    const gauge = this.gauge(name, help, [label]);
    for (const [labelValue, value] of values) gauge.labels(labelValue).set(value);
  }

  /** A state that nothing is in reads 0, so that an alert on it has a series to look at. */
  states(name: string, help: string, states: readonly string[], groups: { state: string; _count: number }[]): void {
    const gauge = this.gauge(name, help, ['state']);
    for (const state of states) gauge.labels(state).set(0);
    for (const { state, _count } of groups) gauge.labels(state).inc(_count);
  }

  private gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name: `tapyard_${name}`, help, labelNames, registers: [this.registry] });
  }
}

/** They come from the rows, so every copy reports the same. */
export async function readFarmGauges(database: Database): Promise<Gauges> {
  const gauges = new Gauges();
  const byState = { by: ['state'] as ['state'], _count: true } as const;
  const secondsSince = (date?: Date): number => (date ? Math.max(0, Date.now() - date.getTime()) / 1000 : 0);

  const devices = (await readDevices(database)).map((row) => ({ state: deviceView(row).state, _count: 1 }));
  gauges.states('devices', 'Devices.', deviceSchema.shape.state.options, devices);
  const linked = await database.host.count({ where: { linkId: { not: null } } });
  gauges.one('hosts_connected', 'Hosts with a link.', linked);

  const sessions = await database.session.groupBy({ ...byState, where: { state: { in: ['queued', 'active'] } } });
  gauges.states('sessions', "Live sessions, runs' own included.", ['queued', 'active'], sessions);
  const oldest = await database.session.findFirst({ where: { state: 'queued' }, orderBy: { ticket: 'asc' } });
  gauges.one('queue_oldest_seconds', 'How long the oldest queued session has waited.', secondsSince(oldest?.createdAt));
  const leases = await database.lease.groupBy({ ...byState, where: { state: { in: ['active', 'cleaning'] } } });
  gauges.states('leases', 'Live leases.', ['active', 'cleaning'], leases);

  gauges.one('runs_unfinished', 'Runs that wait or run.', await database.run.count({ where: { finishedAt: null } }));
  const isRecent = { OR: [{ finishedAt: null }, { finishedAt: { gt: fromNow(-RECENT_MS) } }] };
  const attempts = await database.attempt.groupBy({ ...byState, where: { run: isRecent } });
  const help = 'Attempts of the runs that are unfinished, or finished within the last hour.';
  gauges.states('attempts', help, Object.values(AttemptState), attempts);

  const { sweptAt } = await database.farm.findFirstOrThrow();
  gauges.one('sweep_age_seconds', "Since any copy last read the farm's clocks.", secondsSince(sweptAt));
  return gauges;
}
