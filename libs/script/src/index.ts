export { checkScript, scriptDeadlineMs } from './checking.js';
export * from './interpreter/index.js';
export { readAccounts } from './readers/accounts.js';
export type { Problem } from './readers/document.js';
export { readPolicy } from './readers/policy.js';
export { readScript, type ScriptReading } from './readers/script.js';
export { readSteps } from './readers/step.js';
