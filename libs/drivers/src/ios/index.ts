export { attachBareWda } from './bare-wda.js';
export { findGoIos, GoIos, GoIosError } from './go-ios.js';
export * from './runner-record.js';
