/** What a phone's work costs, in milliseconds. docs/virtual-phone.md says where each figure comes from. */
export interface Profile {
  animated: boolean;
  /** Every request: the round trip. */
  requestMs: number;
  /** Reading the tree, for a page source or a search. */
  snapshotMs: number;
  /** Asking about an element that was found before. */
  elementMs: number;
  /** Each of `visible`, `accessible` and `hittable`, for each element. */
  costlyAttributeMs: number;
  activeAppMs: number;
  /** From a gesture's request to the finger landing, and from its lifting to the reply. */
  beforeTouchMs: number;
  afterTouchMs: number;
  /** Making sure that an app is idle after a touch, unless the idle waits are set to 0. */
  idleCheckMs: number;
  screenshotMs: number;
  coldLaunchMs: number;
}

const usb: Profile = {
  animated: true,
  requestMs: 4,
  snapshotMs: 116,
  elementMs: 50,
  costlyAttributeMs: 4.5,
  activeAppMs: 71,
  beforeTouchMs: 250,
  afterTouchMs: 166,
  idleCheckMs: 730,
  screenshotMs: 150,
  coldLaunchMs: 800,
};

const instant: Profile = {
  animated: false,
  requestMs: 0,
  snapshotMs: 0,
  elementMs: 0,
  costlyAttributeMs: 0,
  activeAppMs: 0,
  beforeTouchMs: 0,
  afterTouchMs: 0,
  idleCheckMs: 0,
  screenshotMs: 0,
  coldLaunchMs: 0,
};

export const PROFILES = { instant, usb, wifi: { ...usb, requestMs: 94, snapshotMs: 286 } };

export type ProfileName = keyof typeof PROFILES;

/** How long XCTest's own tap keeps the finger down. */
export const TAP_MS = 50;

/** The least time for one touch, the animation it starts and one cheap read. The animation runs during the reply. */
export function tapFloorMs(profile: Profile, animationMs: number, pressMs = TAP_MS): number {
  if (!profile.animated) return 0;
  const untilLifted = profile.requestMs + profile.beforeTouchMs + pressMs;
  return untilLifted + Math.max(profile.afterTouchMs, animationMs) + profile.requestMs + profile.snapshotMs;
}
