/** Every new session puts these back (resetSessionSettings in FBConfiguration.m, and the session's own two). */
export const SESSION_DEFAULTS = {
  shouldUseCompactResponses: true,
  elementResponseAttributes: 'type,label',
  maxTypingFrequency: 60,
  screenshotQuality: 3,
  useFirstMatch: false,
  boundElementsByIndex: false,
  acceptAlertButtonSelector: '',
  dismissAlertButtonSelector: '',
  autoClickAlertSelector: '',
  waitForIdleTimeout: 10,
  animationCoolOffTimeout: 2,
  accessibilityDeadline: 0,
  snapshotMaxDepth: 50,
  snapshotMaxChildren: 2147483647,
  useClearTextShortcut: true,
  limitXPathContextScope: true,
  screenshotOrientation: 'auto',
  defaultActiveApplication: 'auto',
  defaultAlertAction: '',
};

/** These last as long as WDA does. */
const PROCESS_DEFAULTS = {
  mjpegServerScreenshotQuality: 25,
  mjpegServerFramerate: 10,
  mjpegScalingFactor: 100,
  mjpegFixOrientation: false,
  keyboardAutocorrection: false,
  keyboardPrediction: false,
  reduceMotion: false,
  respectSystemAlerts: false,
  includeHittableInPageSource: false,
  includeNativeFrameInPageSource: false,
  includeNativeAccessibilityElementInPageSource: false,
  includeMinMaxValueInPageSource: false,
  includeCustomActionsInPageSource: false,
  enforceCustomSnapshots: false,
};

export type Settings = typeof SESSION_DEFAULTS & typeof PROCESS_DEFAULTS & { activeAppDetectionPoint: string };

export function initialSettings(screenWidth: number): Settings {
  const inset = (screenWidth * 0.2).toFixed(2);
  return { ...SESSION_DEFAULTS, ...PROCESS_DEFAULTS, activeAppDetectionPoint: `${inset},${inset}` };
}

/** As in FBSettingsHandler.m, unknown names and nulls are passed over and values are converted, not checked. */
export function applySettings(settings: Settings, changes: Record<string, unknown>): void {
  const values: Record<string, unknown> = settings;
  for (const [name, value] of Object.entries(changes)) {
    if (!Object.hasOwn(values, name) || value === null || value === undefined) continue;
    if (typeof values[name] === 'number') values[name] = Number(value) || 0;
    else if (typeof values[name] === 'boolean') values[name] = value === 'true' || Boolean(Number(value));
    else if (typeof value === 'string') values[name] = value;
  }
}
