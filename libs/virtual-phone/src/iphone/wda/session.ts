import { createHash, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Element } from '../tree/element.js';
import { WdaError } from './errors.js';
import type { Application } from './wda.js';

export const W3C_ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const CACHED_ELEMENTS = 1024;

export interface Remembered {
  app: Application;
  identity: string;
}

/** The same text always gives the same UUID. */
export function asUuid(text: string): string {
  const digest = createHash('sha256').update(text).digest('hex').toUpperCase();
  return digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

export class Session {
  readonly id = randomUUID().toUpperCase();
  /** The app named in the capabilities, if one was. */
  tested?: { bundleId: string; expectedToRun: boolean; endsWithSession: boolean };
  /** Each answers one request that is still waiting when the session ends. */
  readonly pending = new Set<() => void>();
  private readonly elements = new LRUCache<string, Remembered>({ max: CACHED_ELEMENTS });

  /** The element's id stands for the native view, so a recycled row keeps it while its content changes. */
  remember(app: Application, { identity }: Element): Record<string, string> {
    const uuid = asUuid(`${app.pid} ${identity}`);
    this.elements.set(uuid, { app, identity });
    return { ELEMENT: uuid, [W3C_ELEMENT]: uuid };
  }

  recall(uuid: string): Remembered {
    const remembered = this.elements.get(uuid);
    if (remembered) return remembered;
    const problem = 'is either not present or it has expired from the internal cache. Try to find it again';
    throw new WdaError('stale element reference', `The element identified by "${uuid}" ${problem}`);
  }
}
