import { z } from 'zod';
import type { ResidentServer } from '../resident/server.js';

/** Parts of an app's id that are no part of its name. */
const FILLER = /^(android|app|apps|mobile|client|main|debug|dev|beta|release)$/;

const appsSchema = z.array(z.object({ packageName: z.string(), appName: z.string().nullish() }));

/** What apps are called. Only code on the phone can read their labels; the shell cannot. */
export class Names {
  private labels?: Map<string, string | undefined>;

  constructor(private readonly server: ResidentServer) {}

  get areKnown(): boolean {
    return this.labels !== undefined;
  }

  async refresh(): Promise<void> {
    // One app that cannot be described fails the whole route (GetPackages.java), and a phone works without labels.
    const apps = await this.server.getIfPossible('/appium/device/apps', appsSchema);
    if (apps) this.labels = new Map(apps.map(({ packageName, appName }) => [packageName, appName ?? undefined]));
  }

  labelOf(id: string | undefined): string | undefined {
    return this.labels?.get(id ?? '');
  }

  /** Without a label, the id stands in: com.android.settings is Settings. */
  bestFor(id: string): string {
    const word = id.split('.').findLast((part, index) => index > 0 && !FILLER.test(part)) ?? id;
    return this.labelOf(id) ?? word.charAt(0).toUpperCase() + word.slice(1);
  }
}
