export type { Call } from './call.js';
export * from './driver.js';
export { Engine, type EngineOptions } from './engine.js';
export type { ScriptOutcome } from './scripts/replay.js';
export * from './workspace.js';
