import type { Command } from 'commander';
import { clearJunit } from '../replay/junit-file.js';
import { lazily, option, parseSeconds } from './options.js';

export function declareRuns(program: Command): void {
  const replay = program
    .command('replay <files...>')
    .description('run scripts; exit 0 passed, 1 a step failed, 2 could not start')
    .addOption(option.device())
    .addOption(option.platform())
    .option('--junit <file>', 'write a JUnit report')
    .option('--report <dir>', 'save the HTML report and its pictures')
    .option('--wait <seconds>', 'give up after waiting this long for a phone', parseSeconds, 600)
    .addOption(option.farm())
    .action(lazily(() => import('../replay/replay.js'), 'replay'))
    .exitOverride((error) => {
      if (error.exitCode !== 0) clearJunit(replay.opts<{ junit?: string }>().junit);
      throw error;
    });
}
