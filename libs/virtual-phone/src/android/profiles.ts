/** What a phone's work costs, in milliseconds. docs/virtual-phone.md says where each figure comes from. */
export interface AndroidProfile {
  animated: boolean;
  /** Opening an ADB stream, and each request to UiAutomator2. */
  requestMs: number;
  /** The `input` command, and a touch or key injected by UiAutomator2. */
  inputMs: number;
  injectMs: number;
  /** `uiautomator dump`, and UiAutomator2's page source. */
  dumpMs: number;
  sourceMs: number;
  /** `screencap -p`, and UiAutomator2's screenshot. */
  screencapMs: number;
  screenshotMs: number;
  coldLaunchMs: number;
  runnerStartMs: number;
}

const usb: AndroidProfile = {
  animated: true,
  requestMs: 4,
  inputMs: 226,
  injectMs: 6,
  dumpMs: 2200,
  sourceMs: 150,
  screencapMs: 1000,
  screenshotMs: 300,
  coldLaunchMs: 800,
  runnerStartMs: 1500,
};

const instant: AndroidProfile = {
  animated: false,
  requestMs: 0,
  inputMs: 0,
  injectMs: 0,
  dumpMs: 0,
  sourceMs: 0,
  screencapMs: 0,
  screenshotMs: 0,
  coldLaunchMs: 0,
  runnerStartMs: 0,
};

export const ANDROID_PROFILES = { instant, usb, wifi: { ...usb, requestMs: 94 } };
