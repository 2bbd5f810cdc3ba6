export type { AttachedDevice, DeviceFacts } from './attached-device.js';
export { attachBareWda } from './ios/bare-wda.js';
