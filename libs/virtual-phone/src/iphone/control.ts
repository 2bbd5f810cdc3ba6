import type { Server } from 'node:http';
import type { Phone } from '../model/phone.js';
import { createControlServer, taking } from '../serving/control.js';

type Actions = Record<'startRunner' | 'trust' | 'distrust', () => void>;

/** The control port of every virtual phone, with the routes that only an iPhone has. */
export function createIphoneControlServer(phone: Phone, actions: Actions): Server {
  return createControlServer(phone, [
    ['POST /startRunner', taking({}, actions.startRunner)],
    ['POST /faults/trust', taking({}, actions.trust)],
    ['POST /faults/distrust', taking({}, actions.distrust)],
  ]);
}
