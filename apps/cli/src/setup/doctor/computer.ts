import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { installedFile } from '../../installation.js';
import { systemReason } from '../../terminal/failure.js';
import { failure, type Finding, ok } from './finding.js';

export function checkNode(): Finding {
  const { engines } = JSON.parse(readFileSync(installedFile('package.json'), 'utf8')) as { engines: { node: string } };
  const oldest = engines.node.replace('>=', '');
  const { node } = process.versions;
  if (node.localeCompare(oldest, 'en', { numeric: true }) >= 0) return ok('Node', node);
  return failure('Node', `${node} is too old.`, `Install Node ${oldest} or later.`);
}

/** A folder that is not there yet is judged by the one in which it will be made. */
export function checkDataFolder(path: string): Finding {
  const remedy = 'Give this user the folder, or choose another with --data.';
  let nearest = path;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) return failure('Data folder', `${nearest} is not a folder.`, remedy);
  try {
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return failure('Data folder', `${nearest} cannot be written: ${systemReason(error)}.`, remedy);
  }
  return ok('Data folder', nearest === path ? path : `${path} (not made yet)`);
}
