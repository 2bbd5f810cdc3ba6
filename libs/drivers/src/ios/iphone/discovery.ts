import { setTimeout as sleep } from 'node:timers/promises';
import type { Discovery, DiscoveryOptions } from '../../attached-device.js';
import { Iphone } from './iphone.js';
import { Usbmuxd } from './usbmuxd.js';

const RETRY_MS = 1000;
const GREETING_MS = 3000;

class IphoneDiscovery implements Discovery {
  readonly ready: Promise<void>;
  private readonly usbmuxd: Usbmuxd;
  /** usbmuxd's number for each phone, which changes when it is plugged in again. */
  private readonly known = new Map<string, number>();
  private readonly closing = new AbortController();
  private watching?: Promise<void>;
  private refreshing = Promise.resolve();
  private lastComplaint?: string;

  constructor(private readonly options: DiscoveryOptions) {
    this.usbmuxd = new Usbmuxd(options.env);
    this.ready = new Promise((resolve) => {
      this.watching = this.watch(resolve);
      // A usbmuxd that takes the connection and says nothing must not hold up the host.
      setTimeout(resolve, GREETING_MS).unref();
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.watching;
  }

  /** On Linux, usbmuxd runs only while a phone is plugged in, so its absence is the usual state. */
  private async watch(onListed: () => void): Promise<void> {
    const { signal } = this.closing;
    const refresh = (): void => {
      this.refreshing = this.refreshing.then(() => this.refresh()).then(onListed);
    };
    while (!signal.aborted) {
      await this.usbmuxd.listen(refresh, signal).catch((error: NodeJS.ErrnoException) => this.complain(error));
      await this.refreshing;
      if (!signal.aborted) await this.reconcile(new Map());
      onListed();
      await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async refresh(): Promise<void> {
    while (!this.closing.signal.aborted) {
      try {
        return await this.reconcile(await this.usbmuxd.list());
      } catch (error) {
        if (isAbsence(error)) return;
        await sleep(RETRY_MS, undefined, { signal: this.closing.signal }).catch(() => undefined);
      }
    }
  }

  private async reconcile(present: Map<string, number>): Promise<void> {
    for (const [udid, deviceId] of this.known) {
      if (present.get(udid) === deviceId) continue;
      this.known.delete(udid);
      this.options.detached(udid);
    }
    const arrivals = Array.from(present).filter(([udid]) => !this.known.has(udid));
    await Promise.all(arrivals.map(([udid, deviceId]) => this.announce(udid, deviceId)));
  }

  private async announce(udid: string, deviceId: number): Promise<void> {
    const phone = new Iphone(udid, this.usbmuxd, this.options);
    // This learns its name and kind.
    await phone.probe('light');
    if (this.closing.signal.aborted) return phone.close();
    this.known.set(udid, deviceId);
    this.options.attached(phone);
  }

  private complain(error: Error): void {
    if (isAbsence(error) || error.message === this.lastComplaint) return;
    this.lastComplaint = error.message;
    this.options.say(
      `iPhones cannot be seen, because usbmuxd cannot be used (${error.message}). Run \`tapyard doctor\`.`,
    );
  }
}

function isAbsence(error: unknown): boolean {
  return ['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Watches the usbmuxd at `env.USBMUXD_SOCKET_ADDRESS`, or else the platform's own. */
export function discoverIphones(options: DiscoveryOptions): Discovery {
  return new IphoneDiscovery(options);
}
