import { LIMITS } from '#contract';
import { inspectSource, SourceError } from '#screen';
import { EXIT, UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';
import { print, printJson, warn } from '../terminal/output.js';

type Inspection = { file: string; text: string } | { file: string; error: string };

async function inspectFile(file: string, detail?: boolean): Promise<Inspection> {
  try {
    const source = new TextDecoder().decode(await readUserFile(file, LIMITS.pageSourceBytes));
    return { file, text: inspectSource(source, { detail }) };
  } catch (error) {
    if (error instanceof UserError || error instanceof SourceError) return { file, error: error.message };
    throw error;
  }
}

export async function inspect(files: string[], options: { json?: boolean; detail?: boolean }): Promise<void> {
  const inspections: Inspection[] = [];
  for (const file of files) {
    const inspection = await inspectFile(file, options.detail);
    inspections.push(inspection);
    if ('error' in inspection) {
      warn(`${file}: ${inspection.error}`);
      process.exitCode = EXIT.failed;
    } else if (!options.json) {
      print(files.length > 1 ? `==> ${file} <==\n${inspection.text}\n` : inspection.text);
    }
  }
  if (options.json) printJson(inspections);
}
