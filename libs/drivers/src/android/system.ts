import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Enrolment, ToolError } from '#contract';
import { DeviceFault } from '#engine';
import type { AdbLink } from './adb/link.js';
import { Shell } from './adb/shell.js';
import { KEYCODES } from './keys.js';
import { parseIsLocked, parseResumedApp, parseWindows, type Windows } from './output/windows.js';

/** Android 7 brought the shell protocol and `cmd`. */
const OLDEST_API = 24;
const UNLOCK_MS = 2000;
const POLL_MS = 200;
const STAY_ON = 'stay_on_while_plugged_in';
/** A setting of Tapyard's own. It is kept on the phone, since another host may be the one to put it back. */
const STAY_ON_BEFORE = 'tapyard_stay_on_before';

export function lockedFault(): DeviceFault {
  return new DeviceFault('locked', 'The phone is locked. Use unlock; if it has a passcode, a person must enter it.');
}

/** Android itself on one phone: what it is, whether it is up, and what its window manager knows. */
export class System {
  readonly shell: Shell;
  properties = new Map<string, string>();
  /** Known once the phone is enrolled. */
  bootId?: string;
  private enrolment?: Enrolment;
  private knownOn?: number;
  private preparedOn?: number;

  constructor(readonly link: AdbLink) {
    this.shell = new Shell(link);
  }

  get api(): number {
    return Number(this.properties.get('ro.build.version.sdk'));
  }

  get isEnrolled(): boolean {
    return this.enrolment !== undefined;
  }

  get isDedicated(): boolean {
    return this.enrolment?.mode === 'dedicated';
  }

  get kind(): 'physical' | 'emulator' | 'virtual' {
    if (this.properties.get('ro.tapyard.virtual') === '1') return 'virtual';
    return isEmulator(this.properties) ? 'emulator' : 'physical';
  }

  enrol(enrolment: Enrolment | undefined): void {
    if (enrolment?.mode !== this.enrolment?.mode) this.knownOn = this.preparedOn = undefined;
    this.enrolment = enrolment;
  }

  /** Throws unless the phone is there and has finished starting. It changes nothing. */
  async check(patience: 'patient' | 'now'): Promise<void> {
    await this.link.reach(patience);
    const { connection } = this.link;
    if (this.knownOn === connection) return;
    this.properties = await this.shell.properties();
    if (this.api < OLDEST_API) throw new DeviceFault('unsupported', 'Tapyard needs Android 7 or later.');
    // adbd answers long before the rest of Android does.
    if (this.properties.get('sys.boot_completed') !== '1') {
      throw new DeviceFault('reconnecting', 'The phone is still starting up. Try again in a moment.');
    }
    // A phone that does not tell may have restarted whenever it has been away.
    if (this.isEnrolled) this.bootId = (await this.shell.bootId()) ?? randomUUID();
    this.knownOn = connection;
  }

  /** Comes before every command. A dedicated phone that has been away may be dark, or behind its lock screen. */
  async prepare(): Promise<void> {
    await this.check('patient');
    const { connection } = this.link;
    if (this.preparedOn === connection) return;
    await this.keepAwakeIfDedicated();
    if (this.isDedicated) await this.unlock();
    this.preparedOn = connection;
  }

  needs(api: number, version: number, what: string, instead: string): void {
    if (this.api < api) throw new ToolError('unsupported', `${what} needs Android ${version} or later. ${instead}`);
  }

  async isLocked(): Promise<boolean> {
    return parseIsLocked(await this.shell.read('dumpsys', 'window', 'policy'));
  }

  /** Where a passcode is set, `dismiss-keyguard` only brings up its pad. */
  async unlock(): Promise<boolean> {
    if (!(await this.isLocked())) return true;
    await this.shell.act('input', 'keyevent', KEYCODES.wakeUp);
    await this.shell.act('wm', 'dismiss-keyguard');
    return this.unlocksSoon();
  }

  /** Keys that came after the lock screen had gone would reach the app behind it, so it is checked before each. */
  async enterPasscode(digits: string): Promise<boolean> {
    if (!(await this.isLocked())) return true;
    await this.shell.act('input', 'keyevent', ...Array.from(digits, (digit) => KEYCODES.zero + Number(digit)));
    // Some phones accept a PIN as soon as it is complete.
    if (await this.unlocksSoon()) return true;
    await this.shell.act('input', 'keyevent', KEYCODES.enter);
    return this.unlocksSoon();
  }

  async windows(): Promise<Windows> {
    return parseWindows(await this.shell.read('dumpsys', 'window', 'windows'));
  }

  async resumedApp(): Promise<string | undefined> {
    return parseResumedApp(await this.shell.read('dumpsys', 'activity', 'activities'));
  }

  /** A closing keyboard still has its window, and the input service can believe in one that has gone. */
  async isKeyboardShowing(): Promise<boolean> {
    const [service, { keyboard }] = await Promise.all([this.shell.read('dumpsys', 'input_method'), this.windows()]);
    return service.includes('mInputShown=true') && keyboard !== undefined;
  }

  /** Null when it has never been set. */
  async setting(table: 'system' | 'global', name: string): Promise<string | null> {
    const { code, text } = await this.shell.run([['settings', 'get', table, name]], { acts: false });
    if (code !== 0) throw new DeviceFault('not_answering', `The phone does not tell its setting ${name}.`);
    return text === 'null' ? null : text;
  }

  putSetting(name: string, value: string | number): Promise<void> {
    return this.shell.act('settings', 'put', 'system', name, value);
  }

  private async unlocksSoon(): Promise<boolean> {
    const deadline = performance.now() + UNLOCK_MS;
    while (await this.isLocked()) {
      if (performance.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }

  /** Some makers deny this to the shell. Such a phone is woken before each lease instead. */
  private async keepAwakeIfDedicated(): Promise<void> {
    const attempt = async (...command: string[]): Promise<boolean> =>
      (await this.shell.run([command], { acts: false })).code === 0;
    const before = await this.setting('global', STAY_ON_BEFORE);
    if (this.isDedicated) {
      if (before === null) {
        await attempt('settings', 'put', 'global', STAY_ON_BEFORE, (await this.setting('global', STAY_ON)) ?? '0');
      }
      await attempt('svc', 'power', 'stayon', 'true');
    } else if (before !== null && (await attempt('settings', 'put', 'global', STAY_ON, before))) {
      await attempt('settings', 'delete', 'global', STAY_ON_BEFORE);
    }
  }
}

export function isEmulator(properties: Map<string, string>): boolean {
  return properties.get('ro.kernel.qemu') === '1' || properties.get('ro.boot.qemu') === '1';
}
