/** Where Tapyard departs from the server's defaults (model/settings). */
const SETTINGS = {
  // The engine judges for itself when a screen has settled. An animation would hold every request for ten seconds.
  waitForIdleTimeout: 0,
  waitForSelectorTimeout: 0,
  trackScrollEvents: false,
  // The keyboard, dialogs and notifications are windows of their own.
  enableMultiWindows: true,
  // React Native's trees go deeper than the 70 levels at which they would be cut.
  snapshotMaxDepth: 250,
  // Compose's test tags become ids.
  mapTestTagToResourceId: true,
  // Hubs cut the charge to spare a battery.
  shutdownOnPowerDisconnect: false,
  // The stream only has to show whether the screen moves.
  mjpegServerFramerate: 20,
  mjpegScalingFactor: 25,
};

/** The server holds the screen on for a day, which someone's own phone should be spared. */
export function settingsFor(isDedicated: boolean): object {
  return isDedicated ? SETTINGS : { ...SETTINGS, wakeLockTimeout: 0 };
}
