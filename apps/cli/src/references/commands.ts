import type { FarmClient } from '#client';
import { connect, type FarmOptions } from '../farm/credentials.js';
import { readSuite } from '../replay/script-files.js';
import { UserError } from '../terminal/failure.js';
import { print, printJson, printTable } from '../terminal/output.js';
import { RunPictures } from './after-run.js';
import type { Comparing } from './checkout.js';
import { allPages } from './pages.js';

type Options = FarmOptions & { json?: boolean };

export async function listReferences(options: Options): Promise<void> {
  const farm = connect(options);
  const items = await allPages((skip) => farm.references.list({ skip }));
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('No references. `tapyard replay --update-references` makes them.');
  printTable([
    ['ID', 'SCRIPT', 'NAME', 'VARIANT', 'SAVED (UTC)', 'BY'],
    ...items.map(({ id, script, name, variant, savedAt, savedBy }) => [
      ...[id, script || '(sessions)', name, variant],
      savedAt.slice(0, 16).replace('T', ' '),
      savedBy,
    ]),
  ]);
}

export async function removeReference(id: string, options: Options): Promise<void> {
  await connect(options).references.remove(id);
  if (options.json) return printJson({ removed: id });
  print(`Removed ${id}.`);
}

function comparingScripts(paths: string[]): Comparing[] {
  const { comparing, problems } = readSuite(paths);
  if (problems.length > 0) throw new UserError(problems.join('\n'));
  if (comparing.length === 0) throw new UserError('None of these scripts makes a visual check.');
  return comparing;
}

async function pull(farm: FarmClient, runId: string, scripts: Comparing[], { json }: Options): Promise<void> {
  const written = await (await RunPictures.read(farm, runId, scripts)).writeReferences();
  if (json) return printJson({ written });
  const nothing = `${runId} has no saved or accepted picture that these scripts lack.`;
  print(written.map((file) => `Wrote ${file}`).join('\n') || nothing);
}

export function pullReferences(runId: string, paths: string[], options: Options): Promise<void> {
  const scripts = comparingScripts(paths);
  return pull(connect(options), runId, scripts, options);
}

export async function acceptReferences(runId: string, paths: string[], options: Options): Promise<void> {
  const scripts = comparingScripts(paths);
  const farm = connect(options);
  const { failed } = await RunPictures.read(farm, runId, scripts);
  if (failed.length === 0) throw new UserError(`No visual check of these scripts failed in ${runId}.`);
  for (const { attemptId, step } of failed) await farm.references.accept({ runId, attemptId, step });
  await pull(farm, runId, scripts, options);
}
