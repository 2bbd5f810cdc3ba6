import { z } from 'zod';
import type { LaunchOptions } from '../../../model/app.js';
import { isRunnerApp } from '../../runner.js';
import { WdaError } from '../errors.js';
import { eitherWay, inSession, withoutSession, type Call, type OpenCall, type Route } from '../route.js';
import type { Wda } from '../wda.js';

const AppRequest = z.object({ bundleId: z.string(), arguments: z.array(z.string()).nullish() });

/** The size of body text in each content size category, in points. */
const BODY_SIZES = new Map(
  Object.entries({
    XS: 14,
    S: 15,
    M: 16,
    L: 17,
    XL: 19,
    XXL: 21,
    XXXL: 23,
    AccessibilityM: 28,
    AccessibilityL: 33,
    AccessibilityXL: 40,
    AccessibilityXXL: 47,
    AccessibilityXXXL: 53,
  }).map(([category, size]) => [`UICTContentSizeCategory${category}`, size]),
);

/** XCUIApplicationState. */
const STATE = { notRunning: 1, background: 3, foreground: 4 };

/** XCUIProtectedResource, by the names that the phone has for its permissions. */
const PROTECTED_RESOURCES = new Map([
  [1, 'contacts'],
  [2, 'calendar'],
  [3, 'reminders'],
  [4, 'photos'],
  [5, 'microphone'],
  [6, 'camera'],
  [-0x40000000, 'bluetooth'],
  [-0x40000002, 'location'],
]);
const Resource = z.object({
  resource: z.number("The 'resource' argument must be set to a valid resource identifier (numeric value)."),
});

function launchOptions(launchArguments: string[]): LaunchOptions {
  const valueOf = (flag: string): string => launchArguments.find((_, at) => launchArguments[at - 1] === flag) ?? '';
  const bodySize = BODY_SIZES.get(valueOf('-UIPreferredContentSizeCategoryName'));
  return {
    arguments: launchArguments,
    language: /^\(\s*"?([a-z]+)/.exec(valueOf('-AppleLanguages'))?.[1],
    textScale: bodySize && bodySize / 17,
  };
}

export async function launch(wda: Wda, bundleId: string, launchArguments: string[] = []): Promise<void> {
  const { phone } = wda;
  if (bundleId === phone.spec.fixedScreen?.appId) return;
  if (bundleId === wda.springboard.bundleId) return phone.goHome();
  const app = phone.installed(bundleId);
  if (!app) {
    throw new WdaError(
      'invalid argument',
      `Application info provider (FBSApplicationLibrary) returned nil for "${bundleId}"`,
    );
  }
  if (phone.locked) {
    throw new WdaError(
      'invalid argument',
      `Unable to launch ${bundleId} because the device was not, or could not be, unlocked.`,
    );
  }
  if (!phone.running(bundleId)) await wda.spend(wda.profile.coldLaunchMs);
  phone.launch(app, launchOptions(launchArguments));
}

async function launchRoute({ wda, session, body }: Call): Promise<void> {
  const request = AppRequest.parse(body);
  await launch(wda, request.bundleId, request.arguments ?? []);
  if (session.tested?.bundleId === request.bundleId) session.tested.expectedToRun = true;
}

/** WDA lives in the runner's app, so that always runs, and ending it ends WDA. */
function isOwnApp({ phone }: Wda, bundleId: string): boolean {
  return isRunnerApp(phone.installed(bundleId)?.id);
}

function terminate({ wda, session, body }: Call): boolean {
  const { bundleId } = AppRequest.parse(body);
  if (session.tested?.bundleId === bundleId) session.tested.expectedToRun = false;
  if (isOwnApp(wda, bundleId)) wda.phone.faults.crashRunner();
  return wda.phone.terminate(bundleId);
}

function state({ wda, body }: Call): number {
  const { bundleId } = AppRequest.parse(body);
  if (bundleId === wda.foreground.bundleId || bundleId === wda.springboard.bundleId) return STATE.foreground;
  return wda.phone.running(bundleId) || isOwnApp(wda, bundleId) ? STATE.background : STATE.notRunning;
}

/** Despite its name, the route lists the active apps, not the installed ones. */
function activeApps({ wda }: Call): unknown {
  const { foreground, springboard } = wda;
  const apps = wda.systemOverlayShows && !foreground.system ? [foreground, springboard] : [foreground];
  return apps.map(({ pid, bundleId }) => ({ pid, bundleId }));
}

async function activeAppInfo({ wda, session }: OpenCall): Promise<unknown> {
  const app = wda.activeApplication(session);
  await wda.spend(wda.profile.activeAppMs);
  // Only the name needs a snapshot, so the route outlives accessibilityDeadline (FBCustomCommands.m).
  const name = await wda.awaitResponsive(app).then(
    () => '',
    () => 'unknown',
  );
  return { pid: app.pid, bundleId: app.bundleId, name, processArguments: { args: [], env: {} } };
}

/** With a `bundleId`, that app is handed the link whatever its scheme (XCUIDevice+FBHelpers.m). */
async function openUrl({ wda, body }: Call): Promise<void> {
  const { url, bundleId } = z.object({ url: z.string('URL is required'), bundleId: z.string().optional() }).parse(body);
  const { phone } = wda;
  const isItsOwn = phone.device.apps.some(({ id, scheme }) => id === bundleId && url.startsWith(`${scheme}:`));
  if (!phone.locked && bundleId !== undefined && !isItsOwn) await launch(wda, bundleId);
  else if (phone.locked || !phone.openUrl(url)) throw new Error(`The URL '${url}' could not be opened`);
}

async function launchUnattached({ wda, body }: OpenCall): Promise<void> {
  await launch(wda, AppRequest.safeParse(body).data?.bundleId ?? '').catch(() => {
    throw new Error('LSApplicationWorkspace failed to launch app');
  });
}

/** It takes no bundle id: it acts on the app in front, which iOS ends when a permission is taken from it. */
function resetAppAuth({ wda, session, body }: Call): void {
  const permission = PROTECTED_RESOURCES.get(Resource.parse(body).resource);
  const { bundleId } = wda.activeApplication(session);
  if (!permission || wda.phone.device.permission(bundleId, permission) === undefined) return;
  wda.phone.device.setPermission(bundleId, permission, undefined);
  wda.phone.terminate(bundleId);
}

export const appRoutes: Route[] = [
  inSession('POST /wda/apps/launch', launchRoute),
  inSession('POST /wda/apps/activate', ({ wda, body }) => launch(wda, AppRequest.parse(body).bundleId)),
  inSession('POST /wda/apps/terminate', terminate),
  inSession('POST /wda/apps/state', state),
  inSession('GET /wda/apps/list', activeApps),
  eitherWay('GET /wda/activeAppInfo', activeAppInfo),
  withoutSession('POST /wda/homescreen', ({ wda }) => wda.phone.goHome()),
  withoutSession('POST /wda/apps/launchUnattached', launchUnattached),
  inSession('POST /wda/resetAppAuth', resetAppAuth),
  inSession('POST /url', openUrl),
];
