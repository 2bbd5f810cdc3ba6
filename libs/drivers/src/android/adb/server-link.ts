import { EventEmitter, once } from 'node:events';
import type { AdbSocket } from '@yume-chan/adb';
import { isOverNetwork, type ListedDevice } from '../output/device-list.js';
import { type AdbLink, NotConnected, REMEDIES } from './link.js';
import type { AdbServer } from './server.js';

/** The server's list lags a little behind a cable, and a restarted server takes a moment to find its phones. */
const RETURN_MS = 4000;

const NO_PERMISSIONS =
  "This user may not open the phone's USB device (no permissions). Install the udev rules for Android (on Debian " +
  'and Ubuntu, android-sdk-platform-tools-common), join the group plugdev, sign in anew and plug the phone in again.';
const TWINS = 'Two phones on this computer have the same serial number, so adb cannot tell them apart. Unplug one.';

export function remedyFor(routes: ListedDevice[]): string {
  const [first] = routes;
  if (!first) return REMEDIES.absent;
  if (routes.some((route) => hasTwin(route, routes))) return TWINS;
  if (first.state === 'unauthorized' || first.state === 'authorizing') return REMEDIES.unauthorized;
  if (first.state === 'offline' || first.state === 'connecting') return REMEDIES.offline;
  if (first.state === 'no permissions') return NO_PERMISSIONS;
  return `The phone is in ${first.state} mode. Restart it into Android.`;
}

function hasTwin(route: ListedDevice, routes: ListedDevice[]): boolean {
  return routes.some((other) => other !== route && other.serial === route.serial);
}

/** One phone behind an adb server, which may list it twice: by cable and by Wi-Fi. */
export class ServerLink implements AdbLink {
  connection = 0;
  private routes: ListedDevice[] = [];
  private route?: ListedDevice;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly server: AdbServer) {}

  get isOverNetwork(): boolean {
    return this.route !== undefined && isOverNetwork(this.route);
  }

  update(routes: ListedDevice[]): void {
    const usable = routes.filter((route) => route.state === 'device' && !hasTwin(route, routes));
    const route = usable.find((candidate) => !isOverNetwork(candidate)) ?? usable[0];
    if (route?.transportId !== this.route?.transportId) this.connection += 1;
    this.routes = routes;
    this.route = route;
    if (route) this.events.emit('back');
  }

  async reach(patience: 'patient' | 'now'): Promise<void> {
    if (!this.route && patience === 'patient') {
      await once(this.events, 'back', { signal: AbortSignal.timeout(RETURN_MS) }).catch(() => undefined);
    }
    this.serial();
  }

  async open(service: string): Promise<AdbSocket> {
    const serial = this.serial();
    try {
      return await this.server.open(serial, service);
    } catch (error) {
      // The server's list has yet to show that this route is lost. The service never began, so another may carry it.
      const others = this.routes.filter((route) => route.serial !== serial);
      if (!(error instanceof NotConnected) || !others.some(({ state }) => state === 'device')) throw error;
      this.update(others);
      return this.open(service);
    }
  }

  close(): void {
    this.update([]);
  }

  private serial(): string {
    if (!this.route) throw new NotConnected(remedyFor(this.routes));
    return this.route.serial;
  }
}
