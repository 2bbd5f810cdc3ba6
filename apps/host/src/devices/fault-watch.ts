import { DeviceFault, type Driver } from '#engine';

export interface Fault {
  /** Fixed words: every project reads them, and a runner's own may quote the screen. */
  reason: string;
  /** The app that may be to blame instead of the phone. Empty when it is not known which was in front. */
  suspect?: string;
}

/** Notes how a device first failed in one lease. What follows a first failure may only be its echo. */
export class FaultWatch {
  readonly driver: Driver;
  fault?: Fault;
  private app = '';
  private hasRunRaw = false;

  constructor(driver: Driver) {
    this.driver = new Proxy(driver, {
      get: (_, name: keyof Driver) => {
        const member: unknown = Reflect.get(driver, name);
        if (typeof member !== 'function' || name === 'stream') return member;
        return (...args: unknown[]) => this.watch(name, args, Reflect.apply(member, driver, args));
      },
    });
  }

  noteUnplugged(): void {
    this.noteFault('It was disconnected during a session.');
  }

  private watch(name: keyof Driver, args: unknown[], result: unknown): unknown {
    if (name === 'launch') this.app = args[0] as string;
    if (name === 'raw') this.hasRunRaw = true;
    if (!(result instanceof Promise)) return result;
    return result.then(
      (value: unknown) => {
        if (name === 'readScreen') this.app = (value as Awaited<ReturnType<Driver['readScreen']>>).app.id ?? this.app;
        return value;
      },
      (error: unknown) => {
        if (error instanceof DeviceFault) this.note(error);
        throw error;
      },
    );
  }

  /** A lock or a missing ability is no failure. A frozen app silences a runner just as the runner's own fault does. */
  private note({ code }: DeviceFault): void {
    if (code === 'not_answering') this.noteFault('It stopped answering during a session.', this.app);
    if (code === 'reconnecting' || code === 'not_connected') {
      this.noteFault('Its connection or its runner was lost during a session.');
    }
  }

  /** A raw command can do anything to a phone, even reboot it. */
  private noteFault(reason: string, suspect?: string): void {
    this.fault ??= { reason, suspect: this.hasRunRaw ? 'raw' : suspect };
  }
}
