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
const UNLOCK_TIMEOUT_MS = 5000;
/** Where the thermal state becomes fair, serious and critical. Apple publishes no figures, so these are made up. */
const THERMAL_STEPS = [38, 43, 48];
/** UIDeviceBatteryState. */
const BATTERY_STATE = { unplugged: 1, charging: 2, full: 3 };
const coordinate = z.union(
  [z.number(), z.string().transform((text) => Number.parseFloat(text) || 0)],
  'Both latitude and longitude must be provided',
);
const Location = z.object({ latitude: coordinate, longitude: coordinate });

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
    thermalState: THERMAL_STEPS.filter((step) => wda.phone.device.conditions.battery.celsius >= step).length,
  };
}

/** WDA only presses Home, which leaves a phone with a passcode asking for it. */
async function unlock({ wda }: OpenCall): Promise<void> {
  const { phone } = wda;
  if (!phone.locked) return;
  await wda.spend(UNLOCK_MS);
  phone.dismissLock();
  if (phone.locked) await wda.spend(UNLOCK_TIMEOUT_MS);
  if (phone.locked) throw new Error('Timed out while waiting until the screen gets unlocked');
}

function batteryInfo({ wda }: Call): unknown {
  const { level, charging } = wda.phone.device.conditions.battery;
  const powered = level < 100 ? BATTERY_STATE.charging : BATTERY_STATE.full;
  // UIDevice's level is a 32-bit float.
  return { level: Math.fround(level / 100), state: charging ? powered : BATTERY_STATE.unplugged };
}

function simulatedLocation({ wda }: OpenCall): unknown {
  const { location } = wda.phone.device.conditions;
  return location ? { ...location, altitude: 0 } : { latitude: null, longitude: null, altitude: null };
}

export const deviceRoutes: Route[] = [
  eitherWay('GET /wda/device/info', deviceInfo),
  inSession('GET /wda/batteryInfo', batteryInfo),
  eitherWay('GET /orientation', ({ wda }) => (wda.phone.orientation === 'portrait' ? 'PORTRAIT' : 'LANDSCAPE')),
  eitherWay('POST /orientation', rotate),
  inSession('POST /wda/pressButton', pressButton),
  eitherWay('GET /wda/locked', ({ wda }) => wda.phone.locked),
  eitherWay('POST /wda/lock', ({ wda }) => wda.phone.setLocked(true)),
  eitherWay('POST /wda/unlock', unlock),
  eitherWay('GET /wda/simulatedLocation', simulatedLocation),
  eitherWay('POST /wda/simulatedLocation', ({ wda, body }) => wda.phone.device.set('location', Location.parse(body))),
  eitherWay('DELETE /wda/simulatedLocation', ({ wda }) => wda.phone.device.set('location', null)),
];
