export { attachBareWda } from './bare-wda.js';
export { findGoIos, GoIos, GoIosError } from './go-ios.js';
export * from './runner-record.js';
export { type Diagnostics as IosDiagnostics, iosDiagnosticsOf, type SyslogLine } from './diagnostics.js';
export { discoverIphones } from './iphone/discovery.js';
export { discoverSimulators } from './simulator/discovery.js';
