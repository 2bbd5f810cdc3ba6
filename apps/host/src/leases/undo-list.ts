import { z } from 'zod';
import { ToolError } from '#contract';
import { DeviceFault, type Driver, type EarlyUndo, type Undo } from '#engine';
import { deviceFile, StoredFile } from '../stored-file.js';

const undoSchema = z.looseObject({ kind: z.enum(['restore', 'terminate', 'remove_media', 'wipe']) });
const storedSchema = z.object({
  pending: z.array(z.custom<Undo>((undo) => undoSchema.safeParse(undo).success)),
  /** The copies of apps that the farm installed and that stayed. Any later lease may leave data in them. */
  installed: z.array(z.object({ app: z.string(), fingerprint: z.string() })),
});
type Stored = z.infer<typeof storedSchema>;

const IS_EARLY: Record<EarlyUndo, (undo: Undo) => boolean> = {
  network: (undo) => undo.kind === 'restore' && undo.aspect.kind === 'network',
  media: (undo) => undo.kind === 'remove_media',
};

function subjectOf(undo: Undo): string {
  return JSON.stringify({ ...undo, saved: undefined });
}

function purposeOf(undo: Undo): string {
  switch (undo.kind) {
    case 'restore':
      return `put back the ${undo.aspect.kind.replace('_', ' ')}${'app' in undo.aspect ? ` of ${undo.aspect.app}` : ''}`;
    case 'terminate':
      return `close ${undo.app}`;
    case 'remove_media':
      return `remove the picture ${undo.name}`;
    case 'wipe':
      return `wipe ${undo.app}`;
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
    private readonly say: (line: string) => void,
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
    for (const { app } of this.stored.installed) if (isUsed(app)) await this.add({ kind: 'wipe', app });
  }

  /** Runs what may install an app anew. The new copy is the farm's if the old one was, or there was none. */
  async installing<Result>(app: string, install: () => Promise<Result>): Promise<Result> {
    const before = await this.driver.fingerprint(app);
    if (before !== undefined && !this.isFarms(app, before)) return install();
    await this.add({ kind: 'wipe', app });
    try {
      return await install();
    } finally {
      // An install whose answer was lost may have happened. A copy that cannot be seen now is never wiped.
      await this.claim(app).catch(() => this.say(`${app} may have been installed, and will not be wiped.`));
    }
  }

  async hasFarmsCopy(app: string): Promise<boolean> {
    return this.isFarms(app, await this.driver.fingerprint(app));
  }

  forget(what: EarlyUndo): Promise<void> {
    return this.store({ pending: this.stored.pending.filter((undo) => !IS_EARLY[what](undo)) });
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

  /** @throws DeviceFault with the rest kept, when the device cannot be reached or is locked. */
  async carryOut({ mayWipe }: { mayWipe: boolean }): Promise<void> {
    if (!mayWipe && this.stored.installed.length > 0) await this.store({ installed: [] });
    // Latest first, so that a phone is turned back while the app that allowed the turn is still in front.
    for (const undo of this.stored.pending.toReversed()) {
      // What the phone refuses must not keep it out of use.
      const refusal = mayWipe || undo.kind !== 'wipe' ? await this.refusalOf(this.undo(undo)) : undefined;
      if (refusal) this.say(`Clean-up could not ${purposeOf(undo)}, and gave up. ${refusal.message}`);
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

  /** What the phone refuses for good. A locked one refuses much that it will do once it is unlocked. */
  private async refusalOf(work: Promise<unknown>): Promise<ToolError | undefined> {
    try {
      await work;
      return undefined;
    } catch (error) {
      if (error instanceof DeviceFault || !(error instanceof ToolError)) throw error;
      if ((await this.driver.status()).locked) throw new DeviceFault('locked', 'It is locked. Unlock it.');
      return error;
    }
  }

  private async wipe(app: string): Promise<void> {
    if (!(await this.hasFarmsCopy(app))) return this.noteCopy(app, undefined);
    // An iPhone would clear it by installing it once more, only for the next run to bring its own.
    const isRunBuild = this.stored.pending.some((undo) => undo.kind === 'wipe' && undo.app === app && undo.isRunBuild);
    if (isRunBuild || (await this.refusalOf(this.driver.clearApp(app)))) await this.driver.uninstall(app);
    await this.claim(app);
  }

  private isFarms(app: string, fingerprint: string | undefined): boolean {
    return this.stored.installed.some((copy) => copy.app === app && copy.fingerprint === fingerprint);
  }

  private async claim(app: string): Promise<void> {
    await this.noteCopy(app, await this.driver.fingerprint(app));
  }

  private noteCopy(app: string, fingerprint: string | undefined): Promise<void> {
    const others = this.stored.installed.filter((copy) => copy.app !== app);
    return this.store({ installed: fingerprint === undefined ? others : [...others, { app, fingerprint }] });
  }

  private drop(undo: Undo): Promise<void> {
    return this.store({ pending: this.stored.pending.filter((entry) => entry !== undo) });
  }

  private async store(change: Partial<Stored>): Promise<void> {
    this.stored = { ...this.stored, ...change };
    await this.file.write(this.stored);
  }
}
