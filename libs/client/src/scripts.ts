import type { SavedScript, SavedScriptFile } from '#contract';
import type { Rest } from './rest.js';

/** The scripts that the project keeps. */
export class ScriptsClient {
  constructor(private readonly rest: Rest) {}

  /** The newest version of each. */
  list(): Promise<SavedScript[]> {
    return this.rest.list(['scripts']);
  }

  /** Newest first. */
  versions(name: string): Promise<SavedScript[]> {
    return this.rest.list(['scripts', name, 'versions']);
  }

  read(name: string, version?: number): Promise<SavedScriptFile> {
    return this.rest.json('GET', ['scripts', name], { query: { version } });
  }

  /** Saves the text of a script file as the next version of `name`. */
  save(name: string, source: string): Promise<SavedScript> {
    return this.rest.json('PUT', ['scripts', name], { body: { source } });
  }

  /** With all its versions. */
  async remove(name: string): Promise<void> {
    await this.rest.bytes('DELETE', ['scripts', name]);
  }
}
