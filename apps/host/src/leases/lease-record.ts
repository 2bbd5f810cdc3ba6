import { z } from 'zod';
import { deviceFile, StoredFile } from '../stored-file.js';

const recordSchema = z.object({
  leaseId: z.string(),
  /** How many host processes have served it. */
  processes: z.int().min(1),
  hasHeldSecret: z.boolean(),
});
type Stored = z.infer<typeof recordSchema>;

/** What the next host process must know of a device's newest lease, since the engine's memory ends with this one. */
export class LeaseRecord {
  private readonly file: StoredFile<Stored>;
  private readonly inherited?: Stored;
  /** Of the newest lease, also once it has ended. */
  hasHeldSecret: boolean;

  constructor(dataDir: string, serial: string) {
    const remedy = `End any session on ${serial}, remove the file, and start the host again.`;
    this.file = new StoredFile(deviceFile(dataDir, 'lease', serial), recordSchema, remedy);
    this.inherited = this.file.read();
    this.hasHeldSecret = this.inherited?.hasHeldSecret ?? false;
  }

  /** The lease that must not be resumed: no engine of this process would know what to mask. */
  get secretLeaseId(): string | undefined {
    return this.inherited?.hasHeldSecret ? this.inherited.leaseId : undefined;
  }

  restartsOf(leaseId: string): number {
    return this.inherited?.leaseId === leaseId ? this.inherited.processes : 0;
  }

  note(leaseId: string, { hasHeldSecret }: Pick<Stored, 'hasHeldSecret'>): Promise<void> {
    this.hasHeldSecret = hasHeldSecret;
    return this.file.write({ leaseId, processes: this.restartsOf(leaseId) + 1, hasHeldSecret });
  }
}
