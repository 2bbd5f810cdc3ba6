import { describeProblems, readScriptFiles } from '../replay/script-files.js';
import { EXIT } from '../terminal/failure.js';
import { counted, print, printJson } from '../terminal/output.js';

export async function lint(files: string[], options: { json?: boolean }): Promise<void> {
  const readings = await readScriptFiles(files);
  const problems = describeProblems(readings);
  if (problems.length > 0) process.exitCode = EXIT.failed;
  if (options.json) return printJson(readings.map(({ file, problems }) => ({ file, problems })));
  print([...problems, `${counted(problems.length, 'problem')} in ${counted(files.length, 'file')}.`].join('\n'));
}
