import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { PhoneLog } from '../model/log.js';

export const QuirkChanges = z
  .strictObject({
    /** `unauthorized` accepts no key, and `offline` never answers the handshake. */
    state: z.enum(['device', 'unauthorized', 'offline']),
    /** `screencap` prints a warning before its picture, as on a foldable. */
    screencapWarning: z.boolean(),
    /** `uiautomator dump` writes nothing, and exits with 0. */
    dumpFails: z.boolean(),
    installsRefused: z.boolean(),
  })
  .partial();
export type QuirkChanges = z.output<typeof QuirkChanges>;

export const NO_QUIRKS: Required<QuirkChanges> = {
  state: 'device',
  screencapWarning: false,
  dumpFails: false,
  installsRefused: false,
};

/** The faults that only an Android phone has. Each lasts until it is set back. */
export class Quirks extends EventEmitter<{ state: [] }> {
  current = NO_QUIRKS;

  constructor(private readonly log: PhoneLog) {
    super();
    this.setMaxListeners(0);
  }

  set(changes: QuirkChanges): void {
    const before = this.current;
    for (const [name, value] of Object.entries(QuirkChanges.parse(changes))) {
      if (value === undefined) continue;
      this.current = { ...this.current, [name]: value };
      this.log.record({ type: 'fault', name: `${name}=${value}` });
    }
    if (this.current.state !== before.state) this.emit('state');
  }
}
