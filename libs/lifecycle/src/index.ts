export * from './folder-lock.js';
export * from './startup-error.js';
export * from './teardown.js';
