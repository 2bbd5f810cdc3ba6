/** What each WebDriverAgent session is set to. The defaults are in FBConfiguration.m. */
export const WDA_SETTINGS = {
  // Settling is judged on the host. By default each touch waits up to 10 s for idleness and 2 s for animations.
  waitForIdleTimeout: 0,
  animationCoolOffTimeout: 0,
  // The default of 50 cuts off React Native screens, and XCTest fails above 62.
  snapshotMaxDepth: 62,
  // Without it, a frozen app blocks every request for good.
  accessibilityDeadline: 3,
  mjpegServerFramerate: 30,
  mjpegScalingFactor: 33,
  mjpegFixOrientation: true,
};
