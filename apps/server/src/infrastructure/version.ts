import { readFileSync } from 'node:fs';

/** This file runs from dist/apps/server/src/infrastructure. */
export const PACKAGE_ROOT = new URL('../../../../../', import.meta.url);

const manifest = JSON.parse(readFileSync(new URL('package.json', PACKAGE_ROOT), 'utf8')) as { version: string };
export const VERSION = manifest.version;
