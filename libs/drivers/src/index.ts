export * from './android/index.js';
export type * from './attached-device.js';
export { appInBuild } from './builds.js';
export * from './ios/index.js';
