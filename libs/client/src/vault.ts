import type { Listing, VaultEntry, VaultItem } from '#contract';
import type { Rest } from './rest.js';

/** The project's vault. No call gives a value back. */
export class VaultClient {
  constructor(private readonly rest: Rest) {}

  list(): Promise<VaultEntry[]> {
    return this.rest.list(['vault']);
  }

  /** Stores all or none, each in place of any entry of its name. */
  async store(...items: VaultItem[]): Promise<VaultEntry[]> {
    return (await this.rest.json<Listing<VaultEntry>>('POST', ['vault'], { body: { items } })).items;
  }

  async remove(name: string): Promise<void> {
    await this.rest.bytes('DELETE', ['vault', name]);
  }

  /** For a farm whose key is lost: empties every project's vault, so that a new key can be used. */
  async reset(): Promise<void> {
    await this.rest.bytes('POST', ['vault', 'reset']);
  }
}
