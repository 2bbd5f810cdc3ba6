import { z } from 'zod';
import { WdaError } from '../errors.js';
import { inSession, standalone, withoutSession, type OpenCall, type Route } from '../route.js';
import { Session } from '../session.js';
import { applySettings, SESSION_DEFAULTS } from '../settings.js';
import type { Wda } from '../wda.js';
import { launch } from './apps.js';

const dictionary = z.record(z.string(), z.unknown());
const NewSession = z.object({
  capabilities: z.object({ alwaysMatch: dictionary.default({}), firstMatch: z.array(dictionary).default([]) }),
});
const Capabilities = z.looseObject({
  bundleId: z.string().optional(),
  arguments: z.array(z.string()).default([]),
  forceAppLaunch: z.boolean().default(true),
  shouldTerminateApp: z.boolean().default(true),
});

function describeSession({ session, phone }: Wda): unknown {
  return { sessionId: session?.id, capabilities: { device: 'iphone', sdkVersion: phone.spec.hardware.systemVersion } };
}

async function createSession({ wda, body }: OpenCall): Promise<unknown> {
  wda.endSession();
  const request = NewSession.safeParse(body);
  if (!request.success)
    throw new WdaError('session not created', "'capabilities' is mandatory to create a new session");
  const { alwaysMatch, firstMatch } = request.data.capabilities;
  const unprefixed = Object.entries({ ...alwaysMatch, ...firstMatch[0] }).map(([name, value]) => [
    name.replace(/^\w+:/, ''),
    value,
  ]);
  const capabilities = Capabilities.parse(Object.fromEntries(unprefixed));
  const { bundleId, waitForIdleTimeout, accessibilityDeadline, maxTypingFrequency } = capabilities;
  applySettings(wda.settings, SESSION_DEFAULTS);
  applySettings(wda.settings, { waitForIdleTimeout, accessibilityDeadline, maxTypingFrequency });

  const session = new Session();
  if (bundleId !== undefined) {
    if (capabilities.forceAppLaunch) wda.phone.terminate(bundleId);
    await launch(wda, bundleId, capabilities.arguments).catch((error: Error) => {
      throw new WdaError('session not created', error.message);
    });
    const expectedToRun = wda.phone.running(bundleId) !== undefined;
    session.tested = { bundleId, expectedToRun, endsWithSession: capabilities.shouldTerminateApp };
  }
  wda.session = session;
  return describeSession(wda);
}

function status({ wda }: OpenCall): unknown {
  const { system, systemVersion } = wda.phone.spec.hardware;
  return {
    ready: true,
    message: 'WebDriverAgent is ready to accept commands',
    state: 'success',
    os: { name: system, version: systemVersion, sdkVersion: systemVersion, testmanagerdVersion: 65535 },
    ios: { ip: null },
    build: { version: '16.12.7', productBundleIdentifier: 'com.facebook.WebDriverAgentRunner' },
    device: 'iphone',
    virtual: true,
  };
}

export const sessionRoutes: Route[] = [
  standalone(withoutSession('GET /status', status)),
  withoutSession('POST /session', createSession),
  inSession('GET', ({ wda }) => describeSession(wda)),
  standalone(inSession('DELETE', ({ wda }) => wda.endSession())),
  inSession('GET /appium/settings', ({ wda }) => wda.settings),
  inSession('POST /appium/settings', ({ wda, body }) => {
    applySettings(wda.settings, z.object({ settings: dictionary.default({}) }).parse(body).settings);
    return wda.settings;
  }),
  inSession('POST /timeouts', () => null),
];
