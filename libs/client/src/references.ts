import type { ComparedPicture, PictureHashes, Reference, ReferencePage, RunComparison } from '#contract';
import type { Content, Rest } from './rest.js';

export interface StepPlace {
  runId: string;
  attemptId: string;
  step: number;
}

function pathOf({ runId, attemptId, step }: StepPlace): string[] {
  return ['runs', runId, 'attempts', attemptId, 'steps', String(step)];
}

export class ReferencesClient {
  constructor(private readonly rest: Rest) {}

  /** A page of them. For the next, `skip` is how many have been read. */
  list(page: ReferencePage = {}): Promise<Reference[]> {
    return this.rest.list(['references'], { query: page });
  }

  picture(id: string): Promise<Uint8Array> {
    return this.rest.bytes('GET', ['references', id, 'picture']);
  }

  async remove(id: string): Promise<void> {
    await this.rest.bytes('DELETE', ['references', id]);
  }

  /** Those of a checkout's pictures that must be sent before its run. */
  async lacking(hashes: string[]): Promise<string[]> {
    return (await this.rest.json<PictureHashes>('POST', ['references', 'lacking'], { body: { hashes } })).hashes;
  }

  async send(sha256: string, content: Content): Promise<void> {
    await this.rest.bytes('PUT', ['references', 'pictures', sha256], { content });
  }

  /** A page of a run's visual checks, without those of attempts that were tried again. */
  ofRun(runId: string, skip = 0, signal?: AbortSignal): Promise<RunComparison[]> {
    return this.rest.list(['runs', runId, 'comparisons'], { query: { skip }, signal });
  }

  stepPicture(place: StepPlace, which: ComparedPicture, signal?: AbortSignal): Promise<Uint8Array> {
    return this.rest.bytes('GET', [...pathOf(place), 'pictures', which], { signal });
  }

  /** Makes the step's actual picture the farm's reference. */
  accept(place: StepPlace): Promise<Reference> {
    return this.rest.json('POST', [...pathOf(place), 'accept']);
  }
}
