import { LIMITS } from '#contract';
import { readScript, type ScriptReading } from '#script';
import { UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';

type FileReading = ScriptReading & { file: string };

export async function readScriptFiles(files: string[]): Promise<FileReading[]> {
  const readings: FileReading[] = [];
  for (const file of files) {
    try {
      readings.push({ file, ...readScript(file, await readUserFile(file, LIMITS.scriptFileBytes)) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      readings.push({ file, problems: [{ line: 1, message: error.message }] });
    }
  }
  return readings;
}

/** As compilers write them, so that editors and CI can link to the line. */
export function describeProblems(readings: FileReading[]): string[] {
  return readings.flatMap(({ file, problems }) => problems.map(({ line, message }) => `${file}:${line}: ${message}`));
}
