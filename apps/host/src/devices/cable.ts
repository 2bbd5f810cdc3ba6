import type { AttachedDevice } from '#drivers';
import { DeviceFault, type Driver } from '#engine';

export const NOT_ATTACHED = 'The phone is unplugged or restarting. Wait a moment, or plug it back in.';

/** A phone that stays away loses its session at the farm, so the host only ever speaks of one that may come back. */
export function phoneAway(): DeviceFault {
  return new DeviceFault('reconnecting', NOT_ATTACHED);
}

/**
 * A phone that is plugged in again comes with a new driver. `driver` always leads to the present one, so that a lease
 * keeps its engine, and with it its refs, secrets and remembered answers.
 */
export class Cable {
  readonly driver: Driver;
  private unplugged = new AbortController();
  private viewer?: Parameters<NonNullable<Driver['stream']>>;

  constructor(
    /** The last one, while the phone is away. */
    public device: AttachedDevice,
  ) {
    this.driver = new Proxy({} as Driver, { get: (_, name: keyof Driver) => this.member(name) });
  }

  get isPlugged(): boolean {
    return !this.unplugged.signal.aborted;
  }

  plug(device: AttachedDevice): void {
    this.device = device;
    this.unplugged = new AbortController();
  }

  async unplug(): Promise<void> {
    if (!this.isPlugged) return;
    this.unplugged.abort();
    await this.device.close();
  }

  /** Hands the frames of the present driver to the lease that asked for them. */
  resumeStream(): void {
    if (!this.viewer || this.viewer[1].aborted || !this.isPlugged) return;
    const [onFrame, signal] = this.viewer;
    this.device.driver.stream?.(onFrame, AbortSignal.any([signal, this.unplugged.signal]));
  }

  private member(name: keyof Driver): unknown {
    if (name === 'stream') {
      return (...viewer: NonNullable<Cable['viewer']>): void => {
        this.viewer = viewer;
        this.resumeStream();
      };
    }
    const { driver } = this.device;
    const member: unknown = Reflect.get(driver, name);
    if (typeof member !== 'function') return member;
    return this.isPlugged ? member.bind(driver) : () => Promise.reject(phoneAway());
  }
}
