import { z } from 'zod';
import type { Android } from '../android.js';
import { ROTATIONS } from '../hardware.js';
import { KEYCODES, pressKeycode } from '../keys.js';
import { pageSource } from '../tree/xml.js';
import { invalid, RunnerError } from './errors.js';
import type { Call, Routes } from './route.js';
import { updateSettings } from './settings.js';

const SHUTDOWN_DELAY_MS = 15;
const ROTATION_TIMEOUT_MS = 2000;
/** From Android 10 on, only the app in front and the keyboard may read the clipboard. */
const PRIVATE_CLIPBOARD_API = 29;

const Key = z.object({ keycode: z.int(), metastate: z.int().nullish() });
const ClipType = z.object({ contentType: z.string().toUpperCase().pipe(z.literal('PLAINTEXT')).nullish() });
const Orientation = z.object({
  orientation: z
    .string()
    .toUpperCase()
    .pipe(z.enum(['PORTRAIT', 'LANDSCAPE'])),
});

async function source({ android, session, runner: { settings } }: Call): Promise<string> {
  const xml = pageSource(await session.windows(), {
    rotation: android.rotation,
    size: android.pixels(),
    maxDepth: settings.snapshotMaxDepth,
    withInvisible: settings.allowInvisibleElements,
  });
  await android.spend(android.profile.sourceMs);
  return xml;
}

async function press({ android, runner }: Call, code: number, meta = 0): Promise<void> {
  await android.awaitIdle(runner.settings.waitForIdleTimeout);
  await android.spend(android.profile.injectMs);
  await pressKeycode(android, code, meta);
}

function pressAsked(call: Call): Promise<void> {
  const { keycode, metastate } = Key.parse(call.body);
  return press(call, keycode, metastate ?? 0);
}

/** Fails when the app in front stays upright, though the phone remains turned for the next app. */
async function rotate(android: Android, degrees: number): Promise<string> {
  if (![0, 90, 180, 270].includes(degrees)) throw invalid(`Rotation value of ${degrees} degrees is not supported.`);
  const orientation = ROTATIONS[degrees / 90];
  const name = `ROTATION_${degrees}`;
  if (orientation && android.rotation !== degrees / 90) android.phone.rotate(orientation);
  if (android.rotation === degrees / 90) return name;
  await android.spend(ROTATION_TIMEOUT_MS);
  throw new RunnerError(
    'invalid element state',
    `Screen rotation cannot be changed to ${name} after ${ROTATION_TIMEOUT_MS}ms. Is it locked programmatically?`,
  );
}

/** As GetPackages.java: the apps that have an icon. */
export function launchableApps({ packages, phone }: Android): object[] {
  return packages.all.flatMap(({ id, activity }) => {
    const app = phone.installed(id);
    return app && activity ? { packageName: id, packageActivity: activity, appName: app.name } : [];
  });
}

/** Of what GetDeviceInfo.java gives, the system's version and the display. */
function deviceInfo(android: Android): object {
  const { model, systemVersion } = android.phone.spec.hardware;
  const { width, height } = android.pixels();
  return {
    model,
    apiVersion: String(android.apiLevel),
    platformVersion: systemVersion,
    realDisplaySize: `${width}x${height}`,
    displayDensity: android.density,
  };
}

export const deviceRoutes: Routes = {
  'GET /': ({ session }) => session.capabilities,
  // Deleting the session ends the whole server.
  'DELETE /': ({ runner }) => void setTimeout(() => runner.stop('finished'), SHUTDOWN_DELAY_MS).unref(),
  'GET /appium/settings': ({ runner }) => runner.settings,
  'POST /appium/settings': ({ runner, body }) =>
    updateSettings(runner.settings, z.object({ settings: z.record(z.string(), z.unknown()) }).parse(body).settings),
  'POST /appium/reset_ax_cache': ({ android, runner }) =>
    android.awaitIdle(runner.settings.waitForIdleTimeout).then(() => null),
  'GET /source': source,
  'GET /screenshot': async ({ android }) => {
    const [png] = await Promise.all([android.camera.png(), android.spend(android.profile.screenshotMs)]);
    return png.toString('base64');
  },
  'GET /window/:handle/size': ({ android }) => android.pixels(),
  'GET /appium/device/info': ({ android }) => deviceInfo(android),
  'GET /appium/device/pixel_ratio': ({ android }) => android.phone.spec.hardware.scale,
  'GET /appium/device/display_density': ({ android }) => android.density,
  'GET /appium/device/system_bars': ({ android }) => ({
    statusBar: android.pixels({ width: 0, height: android.phone.display.safe.top }).height,
  }),
  'GET /appium/device/battery_info': ({ android }) => {
    const { level, charging } = android.phone.device.conditions.battery;
    return { level: level / 100, status: charging ? 2 : 3 };
  },
  'GET /appium/device/apps': ({ android }) => launchableApps(android),
  'POST /back': (call) => press(call, KEYCODES.BACK),
  'POST /appium/device/press_keycode': pressAsked,
  'POST /appium/device/long_press_keycode': pressAsked,
  'POST /appium/device/set_clipboard': ({ android, body }) => {
    const { content } = ClipType.extend({ content: z.string() }).parse(body);
    android.phone.device.set('clipboard', Buffer.from(content, 'base64').toString());
  },
  'POST /appium/device/get_clipboard': ({ android, body }) => {
    ClipType.parse(body);
    const readable = android.apiLevel < PRIVATE_CLIPBOARD_API;
    return Buffer.from(readable ? android.phone.device.conditions.clipboard : '').toString('base64');
  },
  'GET /rotation': ({ android }) => ({ x: 0, y: 0, z: android.rotation * 90 }),
  'POST /rotation': ({ android, body }) => rotate(android, z.object({ z: z.int() }).parse(body).z),
  'GET /orientation': ({ android }) => (android.rotation === 0 ? 'PORTRAIT' : 'LANDSCAPE'),
  'POST /orientation': async ({ android, body }) => {
    const { orientation } = Orientation.parse(body);
    await rotate(android, orientation === 'LANDSCAPE' ? 270 : 0);
    return orientation;
  },
};
