import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { FarmClient } from '#client';
import type { Run, Script } from '#contract';
import { connect, type FarmOptions } from '../farm/credentials.js';
import { type PhoneChoice, selectorOf } from '../farm/leasing.js';
import { despiteOutage } from '../farm/outage.js';
import { EXIT, UserError } from '../terminal/failure.js';
import { interruption } from '../terminal/interruption.js';
import { print } from '../terminal/output.js';
import { RunFollower } from './following.js';
import { clearJunit, isScriptName } from './junit-file.js';
import { Progress } from './progress.js';
import { describeProblems, readScriptFiles } from './script-files.js';

interface ReplayOptions extends FarmOptions, PhoneChoice {
  junit?: string;
  report?: string;
  wait: number;
}

const SAVING_MS = 120_000;

async function readScripts(files: string[]): Promise<Script[]> {
  const readings = await readScriptFiles(files);
  const problems = describeProblems(readings);
  if (problems.length > 0) throw new UserError([...problems, 'Nothing was run.'].join('\n'));
  return readings.flatMap(({ script }) => script ?? []);
}

/** A report that cannot be saved is found out before the run, not after it. */
function prepareReports({ junit, report }: ReplayOptions): void {
  if (junit && (isScriptName(junit) || statSync(junit, { throwIfNoEntry: false })?.isDirectory())) {
    throw new UserError(`--junit takes the name of the report to write, such as out.xml, and ${junit} is not one.`);
  }
  for (const folder of [junit && dirname(junit), report]) {
    if (!folder) continue;
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  }
}

async function saveReports(farm: FarmClient, run: Run, { junit, report }: ReplayOptions): Promise<void> {
  const save = async (name: string, file: string): Promise<void> => {
    const deadline = AbortSignal.timeout(SAVING_MS);
    const content = await despiteOutage(() => farm.artifact(run.id, name, deadline), deadline).catch(
      (error: unknown) => {
        throw deadline.aborted ? new UserError(`The farm did not send ${name} in time.`, 'unreachable') : error;
      },
    );
    writeFileSync(file, content);
  };
  if (junit) await save('junit.xml', junit);
  if (!report) return;
  for (const name of run.artifacts) await save(name, join(report, basename(name)));
  print(`Report: ${resolve(report, 'report.html')}`);
}

function exitCodeOf({ attempts }: Run): number {
  if (attempts.some(({ state }) => state !== 'passed' && state !== 'failed')) return EXIT.couldNotStart;
  return attempts.some(({ state }) => state === 'failed') ? EXIT.failed : 0;
}

export async function replay(files: string[], options: ReplayOptions): Promise<void> {
  clearJunit(options.junit);
  const scripts = await readScripts(files);
  const farm = connect(options);
  prepareReports(options);

  const stop = interruption();
  const startedAt = performance.now();
  const progress = new Progress();
  const started = await farm.startRun({ scripts, device: selectorOf(options), wait: options.wait });
  const follower = new RunFollower(farm, started, progress);
  const run = await follower.finish(options.wait, stop);
  progress.summarize(run, performance.now() - startedAt);
  if (options.junit || options.report) await saveReports(farm, await follower.reported(stop), options);
  process.exitCode = exitCodeOf(run);
}
