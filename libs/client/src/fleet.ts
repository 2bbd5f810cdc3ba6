import type {
  AdminOutcome,
  Device,
  DeviceOutcome,
  HistoryEntry,
  Host,
  HostOutcome,
  JoinToken,
  JoinTokenRequest,
  TagChange,
} from '#contract';
import type { Rest } from './rest.js';

interface Forcing {
  /** Ends a session that is in the way. Without it, that session makes the request fail. */
  force?: boolean;
}

/** What a farm admin can do with a device and with a host alike. */
class Administered<View, Outcome> {
  constructor(
    protected readonly rest: Rest,
    private readonly collection: 'devices' | 'hosts',
  ) {}

  get(id: string): Promise<View> {
    return this.rest.json('GET', [this.collection, id]);
  }

  drain(id: string): Promise<Outcome> {
    return this.post(id, 'drain');
  }

  maintain(id: string, note: string): Promise<Outcome> {
    return this.post(id, 'maintenance', { note });
  }

  resume(id: string): Promise<Outcome> {
    return this.post(id, 'resume');
  }

  /** Newest first. */
  history(id: string, limit?: number): Promise<HistoryEntry[]> {
    return this.rest.list([this.collection, id, 'history'], { query: { limit } });
  }

  protected post(id: string, action: string, body?: object): Promise<Outcome> {
    return this.rest.json('POST', [this.collection, id, action], { body });
  }
}

export class FleetClient extends Administered<Device, DeviceOutcome> {
  constructor(rest: Rest) {
    super(rest, 'devices');
  }

  tag(id: string, change: TagChange): Promise<DeviceOutcome> {
    return this.post(id, 'tags', change);
  }

  /** Ends the session that holds the device. The note is shown to its owner. */
  release(id: string, note?: string): Promise<DeviceOutcome> {
    return this.post(id, 'release', { note });
  }

  restartRunner(id: string, { force }: Forcing = {}): Promise<DeviceOutcome> {
    return this.post(id, 'restart-runner', { force });
  }

  reboot(id: string, { force }: Forcing = {}): Promise<DeviceOutcome> {
    return this.post(id, 'reboot', { force });
  }

  identify(id: string, { force }: Forcing = {}): Promise<DeviceOutcome> {
    return this.post(id, 'identify', { force });
  }
}

/** A host is named by its id or its name. */
export class HostsClient extends Administered<Host, HostOutcome> {
  constructor(rest: Rest) {
    super(rest, 'hosts');
  }

  list(): Promise<Host[]> {
    return this.rest.list(['hosts']);
  }

  joinToken(request: JoinTokenRequest = {}): Promise<JoinToken> {
    return this.rest.json('POST', ['hosts', 'join-tokens'], { body: request });
  }

  remove(id: string, { force }: Forcing = {}): Promise<AdminOutcome> {
    return this.rest.json('DELETE', ['hosts', id], { query: { force } });
  }
}
