export * from './android/index.js';
export type * from './attached-device.js';
export * from './ios/index.js';
