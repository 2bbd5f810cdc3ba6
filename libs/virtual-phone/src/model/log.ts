import type { Point } from './geometry.js';
import type { Orientation } from './hardware.js';
import type { Placed } from './scene.js';
import type { Role } from './view.js';

export interface ViewName {
  key: string;
  role: Role;
  id?: string;
  label?: string;
}

export type TouchOutcome =
  'handled' | 'ignored' | 'disabled' | 'stopped_scroll' | 'in_transition' | 'frozen' | 'system_gesture';

export interface TouchRecord {
  type: 'touch';
  kind: 'tap' | 'double_tap' | 'long_press' | 'swipe' | 'pinch';
  point: Point;
  /** The view that took the touch; null for the bare page and for the system. */
  view: ViewName | null;
  outcome: TouchOutcome;
  /** Swipes: where the finger lifted, and how fast it moved then, in points a second. */
  to?: Point;
  velocity?: number;
  scale?: number;
}

export type Happening =
  | TouchRecord
  | { type: 'keys'; text: string; dropped: number; field: ViewName | null; value: string | null }
  | { type: 'adjust'; view: ViewName; value: string }
  | { type: 'launch'; app: string; fresh: boolean; arguments: string[] }
  | { type: 'terminate' | 'crash'; app: string }
  | { type: 'link'; url: string; app: string }
  | { type: 'button'; name: string }
  | { type: 'rotation'; orientation: Orientation }
  | { type: 'home' | 'lock' | 'unlock' }
  | { type: 'animation_end'; name: string }
  | { type: 'device'; change: string; app?: string; value?: unknown }
  | { type: 'passcode'; accepted: boolean }
  | { type: 'fault'; name: string };

/** `at` is in milliseconds since 1970, so that other processes can compare it with their own clock. */
export type PhoneEvent = Happening & { at: number };

export interface RequestRecord {
  at: number;
  method: string;
  /** With its query, and without the session's prefix. */
  path: string;
  body?: unknown;
  /** Both are missing until the request has been answered. */
  status?: number;
  ms?: number;
}

const KEPT_ENTRIES = 50_000;

export function now(): number {
  return performance.timeOrigin + performance.now();
}

export function nameOf({ key, view }: Placed): ViewName {
  return { key, role: view.role, id: view.id, label: view.label };
}

export function append<Entry>(entries: Entry[], entry: Entry): void {
  if (entries.length >= 2 * KEPT_ENTRIES) entries.splice(0, KEPT_ENTRIES);
  entries.push(entry);
}

/** The phone's own record of what happened to it. */
export class PhoneLog {
  readonly events: PhoneEvent[] = [];
  readonly requests: RequestRecord[] = [];
  /** How many touches and runs of keys have ever arrived. */
  inputs = 0;

  get touches(): (TouchRecord & { at: number })[] {
    return this.ofType('touch');
  }

  /** The words of each shell command that ran, as the shell split them. */
  get commands(): string[][] {
    return this.requests.filter(({ method }) => method === 'SHELL').map(({ body }) => body as string[]);
  }

  ofType<Type extends Happening['type']>(type: Type): (PhoneEvent & { type: Type })[] {
    return this.events.filter((event): event is PhoneEvent & { type: Type } => event.type === type);
  }

  record(happening: Happening, at = now()): void {
    if (happening.type === 'touch' || happening.type === 'keys') this.inputs += 1;
    append(this.events, { at, ...happening });
  }

  recordRequest(request: RequestRecord): void {
    append(this.requests, request);
  }

  clear(): void {
    this.events.length = 0;
    this.requests.length = 0;
  }
}
