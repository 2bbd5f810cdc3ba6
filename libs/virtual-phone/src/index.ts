export { LAB_TRAP_NAMES } from './apps/lab/app.js';
export { PROFILES, tapFloorMs, type Profile, type ProfileName } from './iphone/profiles.js';
export { startVirtualIphone, type VirtualIphone, type VirtualIphoneOptions } from './iphone/start.js';
export { ANIMATION_MS } from './model/app.js';
export type { Conditions, DeviceState, DeviceTruth } from './model/device-state.js';
export type { PhoneEvent, PhoneLog, RequestRecord, TouchOutcome, TouchRecord, ViewName } from './model/log.js';
export type { Phone } from './model/phone.js';
export type { Reach, Truth, TruthItem } from './model/truth.js';
