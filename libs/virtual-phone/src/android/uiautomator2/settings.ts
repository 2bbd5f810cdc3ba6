import { invalid } from './errors.js';

/** The defaults of the server's model/settings, which each new session brings back. */
const OF_SESSION = {
  actionAcknowledgmentTimeout: 3000,
  allowInvisibleElements: false,
  alwaysTraversableViewClasses: '',
  currentDisplayId: 0,
  deferAccessibilityCacheReset: false,
  disableIdLocatorAutocompletion: false,
  elementResponseAttributes: 'name,text',
  enableMultiWindows: false,
  enableNotificationListener: true,
  enableTopmostWindowFromActivePackage: false,
  enforceXPath1: false,
  ignoreUnimportantViews: false,
  includeA11yActionsInPageSource: false,
  includeExtraRenderingInfo: false,
  includeExtrasInPageSource: false,
  keyInjectionDelay: 0,
  limitXPathContextScope: true,
  mapTestTagToResourceId: false,
  normalizeTagNames: false,
  scrollAcknowledgmentTimeout: 200,
  shouldUseCompactResponses: true,
  shutdownOnPowerDisconnect: true,
  simpleBoundsCalculation: false,
  snapshotMaxDepth: 70,
  trackScrollEvents: true,
  useResourcesForOrientationDetection: false,
  waitForIdleTimeout: 10_000,
  waitForSelectorTimeout: 10_000,
};

/** These are not tied to a session, and last as long as the server. */
const OF_SERVER = {
  mjpegBilinearFiltering: false,
  mjpegScalingFactor: 50,
  mjpegServerFramerate: 10,
  mjpegServerPort: 7810,
  mjpegServerScreenshotQuality: 50,
  serverPort: 6790,
  wakeLockTimeout: 86_400_000,
};

/** The greatest value of each setting that starts at 1. */
const LIMITS: Partial<Record<string, number>> = {
  snapshotMaxDepth: 500,
  mjpegScalingFactor: 100,
  mjpegServerFramerate: 60,
  mjpegServerScreenshotQuality: 100,
};

export type Settings = typeof OF_SESSION & typeof OF_SERVER;

export function defaultSettings(): Settings {
  return { ...OF_SESSION, ...OF_SERVER };
}

export function resetForSession(settings: Settings): void {
  Object.assign(settings, OF_SESSION);
}

/** As AbstractSetting.update: a wrong type is refused, while an unknown name or a value out of range is ignored. */
export function updateSettings(settings: Settings, changes: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(changes)) {
    if (!Object.hasOwn(settings, name) || value === null) continue;
    const expected = typeof settings[name as keyof Settings];
    if (typeof value !== expected) {
      throw invalid(`Invalid '${name}' setting value type. Got: ${typeof value}. Expected: ${expected}.`);
    }
    const limit = LIMITS[name];
    if (typeof value === 'number' && limit !== undefined && (value < 1 || value >= limit + 1)) continue;
    Object.assign(settings, { [name]: typeof value === 'number' ? Math.trunc(value) : value });
  }
}
