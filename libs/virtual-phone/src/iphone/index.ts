export { PROFILES, tapFloorMs, type Profile, type ProfileName } from './profiles.js';
export { startVirtualIphone, type VirtualIphone, type VirtualIphoneOptions } from './start.js';
export { startVirtualUsbmuxd, type VirtualUsbmuxd } from './usb/usbmuxd.js';
