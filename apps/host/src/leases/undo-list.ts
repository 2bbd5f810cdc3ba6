import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { DeviceFault, type Driver, type Undo } from '#engine';
import { ToolError } from '#contract';

/** What leases have changed on one device. It is kept on disk, so that a host that crashed still cleans up. */
export class UndoList {
  private readonly file: string;
  private list: Undo[];

  constructor(dataDir: string, serial: string) {
    this.file = join(dataDir, `undo-${createHash('sha256').update(serial).digest('hex').slice(0, 16)}.json`);
    this.list = existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as Undo[]) : [];
  }

  /** Only the first change to a thing is kept, since that one knows how the lease found it. */
  async add(undo: Undo): Promise<void> {
    const subject = (entry: Undo): string => JSON.stringify({ ...entry, saved: undefined });
    if (this.list.some((entry) => subject(entry) === subject(undo))) return;
    await writeFileAtomic(this.file, JSON.stringify([...this.list, undo]));
    this.list.push(undo);
  }

  /** @throws DeviceFault with the list kept, when the device cannot be reached. */
  async carryOut(driver: Driver): Promise<void> {
    if (this.list.length === 0) return;
    // Latest first, so that a phone is turned back while the app that allowed the turn is still in front.
    for (const undo of this.list.toReversed()) {
      try {
        await (undo.kind === 'restore' ? driver.restore(undo.aspect, undo.saved) : driver.terminate(undo.app));
      } catch (error) {
        // What the phone refuses, such as closing an app that is not installed, must not keep it out of use.
        if (error instanceof DeviceFault || !(error instanceof ToolError)) throw error;
      }
    }
    await rm(this.file, { force: true });
    this.list = [];
  }
}
