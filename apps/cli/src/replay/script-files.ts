import { LIMITS, type Script } from '#contract';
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

export interface SuiteChoice {
  includeTags?: string[];
  excludeTags?: string[];
  variables?: Record<string, string>;
}

export interface Suite {
  /** Empty when there are problems. */
  scripts: Script[];
  /** How many of the first `scripts` must run one after another, on one phone. */
  inOrder: number;
  /** Whether the rest of those are still run after one of them has failed. */
  continueOnFailure: boolean;
  /** As `file:line: message`. */
  problems: string[];
}

/** The scripts and flows that files, folders and globs name, as far as their tags are wanted. */
export async function readSuite(paths: string[], { includeTags = [], excludeTags = [] }: SuiteChoice): Promise<Suite> {
  const readings = await readScriptFiles(paths);
  const problems = describeProblems(readings);
  const isWanted = ({ tags }: Script): boolean =>
    (includeTags.length === 0 || tags.some((tag) => includeTags.includes(tag))) &&
    !tags.some((tag) => excludeTags.includes(tag));
  const scripts = problems.length > 0 ? [] : readings.flatMap(({ script }) => script ?? []).filter(isWanted);
  return { scripts, inOrder: 0, continueOnFailure: true, problems };
}
