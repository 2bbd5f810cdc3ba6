import { z } from 'zod';
import { ToolError } from '#contract';
import { DeviceFault, type Driver, type EarlyUndo, type Undo } from '#engine';
import { deviceFile, StoredFile } from '../stored-file.js';

const undoSchema = z.looseObject({ kind: z.enum(['restore', 'terminate', 'remove_media', 'wipe']) });
const storedSchema = z.object({
  pending: z.array(z.custom<Undo>((undo) => undoSchema.safeParse(undo).success)),
  /** Apps that the farm installed and that stayed. Any later lease may leave data in them. */
  installed: z.array(z.string()),
});
type Stored = z.infer<typeof storedSchema>;

const IS_EARLY: Record<EarlyUndo, (undo: Undo) => boolean> = {
  network: (undo) => undo.kind === 'restore' && undo.aspect.kind === 'network',
  media: (undo) => undo.kind === 'remove_media',
};

function subjectOf(undo: Undo): string {
  return JSON.stringify({ ...undo, saved: undefined });
}

/** Says false for what the phone refuses, such as closing an app that is not installed. */
async function isAccepted(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    if (error instanceof DeviceFault || !(error instanceof ToolError)) throw error;
    return false;
  }
}

/** What leases have changed on one device. It is kept on disk, so that a host that crashed still cleans up. */
export class UndoList {
  private readonly file: StoredFile<Stored>;
  private stored: Stored;

  constructor(
    dataDir: string,
    serial: string,
    private readonly driver: Driver,
  ) {
    const remedy = `It listed what to undo on ${serial}: check that phone, remove the file, and start the host again.`;
    this.file = new StoredFile(deviceFile(dataDir, 'undo', serial), storedSchema, remedy);
    this.stored = this.file.read() ?? { pending: [], installed: [] };
  }

  get isEmpty(): boolean {
    return this.stored.pending.length === 0;
  }

  /** Only the first change to a thing is kept, since that one knows how the lease found it. */
  async add(undo: Undo): Promise<void> {
    if (this.stored.pending.some((entry) => subjectOf(entry) === subjectOf(undo))) return;
    await this.store({ pending: [...this.stored.pending, undo] });
  }

  async noteUse(isUsed: (app: string) => boolean): Promise<void> {
    for (const app of this.stored.installed.filter(isUsed)) await this.add({ kind: 'wipe', app });
  }

  /** @throws ToolError with the rest kept, when the phone fails or refuses one. */
  async carryOutEarly(what: EarlyUndo): Promise<number> {
    const due = this.stored.pending.filter(IS_EARLY[what]);
    for (const undo of due) {
      await this.undo(undo);
      await this.drop(undo);
    }
    return due.length;
  }

  /** @throws DeviceFault with the rest kept, when the device cannot be reached. */
  async carryOut({ mayWipe }: { mayWipe: boolean }): Promise<void> {
    if (!mayWipe && this.stored.installed.length > 0) await this.store({ installed: [] });
    // Latest first, so that a phone is turned back while the app that allowed the turn is still in front.
    for (const undo of this.stored.pending.toReversed()) {
      // What the phone refuses must not keep it out of use.
      if (mayWipe || undo.kind !== 'wipe') await isAccepted(this.undo(undo));
      await this.drop(undo);
    }
  }

  private async undo(undo: Undo): Promise<unknown> {
    switch (undo.kind) {
      case 'restore':
        return this.driver.restore(undo.aspect, undo.saved);
      case 'terminate':
        return this.driver.terminate(undo.app);
      case 'remove_media':
        return this.driver.removeMedia(undo.name);
      case 'wipe':
        return this.wipe(undo.app);
    }
  }

  private async wipe(app: string): Promise<void> {
    const isCleared = await isAccepted(this.driver.clearApp(app));
    if (!isCleared) await isAccepted(this.driver.uninstall(app));
    const others = this.stored.installed.filter((id) => id !== app);
    await this.store({ installed: isCleared ? [...others, app] : others });
  }

  private drop(undo: Undo): Promise<void> {
    return this.store({ pending: this.stored.pending.filter((entry) => entry !== undo) });
  }

  private async store(change: Partial<Stored>): Promise<void> {
    this.stored = { ...this.stored, ...change };
    await this.file.write(this.stored);
  }
}
