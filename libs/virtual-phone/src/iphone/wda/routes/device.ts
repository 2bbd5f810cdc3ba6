import { z } from 'zod';
import type { Orientation } from '../../../model/hardware.js';
import { eitherWay, inSession, type Call, type OpenCall, type Route } from '../route.js';
import { asUuid } from '../session.js';

const ORIENTATIONS = new Map<string, Orientation>([
  ['PORTRAIT', 'portrait'],
  ['LANDSCAPE', 'landscape_left'],
  ['UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT', 'landscape_right'],
]);
const BUTTONS = ['home', 'volumeUp', 'volumeDown'] as const;
/** Two presses of Home, a second's pause after each (XCUIDevice+FBHelpers.m). */
const UNLOCK_MS = 2000;

async function rotate({ wda, body }: OpenCall): Promise<void> {
  const wanted = ORIENTATIONS.get(z.object({ orientation: z.string() }).parse(body).orientation.toUpperCase());
  if (wanted) wda.phone.rotate(wanted);
  await wda.awaitIdle(wda.settings.animationCoolOffTimeout);
  if (wda.phone.orientation !== wanted) throw new Error('Unable To Rotate Device');
}

function pressButton({ wda, body }: Call): void {
  const { name } = z.object({ name: z.string() }).parse(body);
  const button = BUTTONS.find((known) => known.toLowerCase() === name.toLowerCase());
  if (!button) {
    const supported = `The device under test only supports the following buttons: ${BUTTONS.join(', ')}`;
    throw new Error(`The button '${name}' is not supported. ${supported}`);
  }
  wda.phone.pressButton(button);
}

function deviceInfo({ wda }: OpenCall): unknown {
  const { name, hardware } = wda.phone.spec;
  return {
    name,
    model: hardware.model,
    uuid: asUuid(name),
    currentLocale: 'en_US',
    timeZone: 'GMT',
    userInterfaceIdiom: 0,
    userInterfaceStyle: 'light',
    isSimulator: false,
    thermalState: 0,
  };
}

export const deviceRoutes: Route[] = [
  eitherWay('GET /wda/device/info', deviceInfo),
  inSession('GET /wda/batteryInfo', () => ({ level: 1, state: 3 })),
  eitherWay('GET /orientation', ({ wda }) => (wda.phone.orientation === 'portrait' ? 'PORTRAIT' : 'LANDSCAPE')),
  eitherWay('POST /orientation', rotate),
  inSession('POST /wda/pressButton', pressButton),
  eitherWay('GET /wda/locked', ({ wda }) => wda.phone.locked),
  eitherWay('POST /wda/lock', ({ wda }) => wda.phone.setLocked(true)),
  eitherWay('POST /wda/unlock', async ({ wda }) => {
    if (wda.phone.locked) await wda.spend(UNLOCK_MS);
    wda.phone.setLocked(false);
  }),
];
