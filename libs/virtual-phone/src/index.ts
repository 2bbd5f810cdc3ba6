export { ANDROID_PROFILES, type AndroidProfile } from './android/profiles.js';
export { startVirtualAndroid, type VirtualAndroid, type VirtualAndroidOptions } from './android/start.js';
export { LAB_TRAP_NAMES } from './apps/lab/app.js';
export * from './iphone/index.js';
export { ANIMATION_MS } from './model/app.js';
export type { Conditions, DeviceState, DeviceTruth } from './model/device-state.js';
export type { PhoneEvent, PhoneLog, RequestRecord, TouchOutcome, TouchRecord, ViewName } from './model/log.js';
export type { Phone } from './model/phone.js';
export type { Reach, Truth, TruthItem } from './model/truth.js';
